import {
  type BufferGeometry,
  Color,
  DoubleSide,
  Group,
  InstancedMesh,
  type Material,
  Matrix4,
  MeshBasicMaterial,
  MeshLambertMaterial,
  OctahedronGeometry,
  SphereGeometry,
} from "three";

import { raised, type Vector } from "../space/vector.js";
import { DrawOrder } from "./draw_order.js";
import type { Prop, Scene3d } from "./scene3d.js";

export const OBJECTIVE_COLOUR = "#ffc247";
const OBJECT_COLOUR = "#cfc7b0";
const AREA_COLOUR = "#c2c9db";
const AREA_OPACITY = 0.16;
const OBJECT_METRES = 0.14;
export const OBJECTIVE_METRES = 0.35;
const MAX_OBJECTS = 5000;
const MAX_MARKERS = 256;

/** Everything that is not a player: plain objects, areas and objectives. */
export class Props {
  readonly #objects = new Swarm(new OctahedronGeometry(), new MeshLambertMaterial(), MAX_OBJECTS);
  readonly #objectives = new Swarm(
    new OctahedronGeometry(),
    new MeshLambertMaterial(),
    MAX_MARKERS,
  );
  readonly #areas = new Swarm(
    new SphereGeometry(1, 32, 16),
    // Both sides are drawn, so that an area shows from inside too.
    new MeshBasicMaterial({
      transparent: true,
      opacity: AREA_OPACITY,
      depthWrite: false,
      side: DoubleSide,
    }),
    MAX_MARKERS,
  );
  readonly group = new Group().add(this.#objects.mesh, this.#objectives.mesh, this.#areas.mesh);

  show({ props, players }: Scene3d): void {
    for (const swarm of [this.#objects, this.#objectives, this.#areas]) swarm.clear();
    for (const prop of props) {
      const { actor, position, colour } = prop;
      if (actor.objective) {
        this.#objectives.add(objectiveCentre(prop), OBJECTIVE_METRES, colour ?? OBJECTIVE_COLOUR);
      } else if (actor.area === undefined) {
        this.#objects.add(position, OBJECT_METRES, colour ?? OBJECT_COLOUR);
      }
    }
    for (const { actor, position, colour } of [...props, ...players]) {
      const { area = 0 } = actor;
      if (area > 0) this.#areas.add(position, area, colour ?? AREA_COLOUR);
    }
  }
}

/** An objective stands on its position, which is often on the floor. */
export function objectiveCentre({ position }: Prop): Vector {
  return raised(position, OBJECTIVE_METRES);
}

/** Many copies of one shape, drawn at once. */
class Swarm {
  readonly mesh: InstancedMesh;

  readonly #matrix = new Matrix4();
  readonly #colour = new Color();

  constructor(
    geometry: BufferGeometry,
    material: Material,
    private readonly capacity: number,
  ) {
    this.mesh = new InstancedMesh(geometry, material, capacity);
    this.mesh.renderOrder = DrawOrder.solid;
    this.mesh.frustumCulled = false; // Its bounds would have to be measured again on every frame.
    this.mesh.setColorAt(0, this.#colour); // So that its shader is compiled with colours.
  }

  clear(): void {
    const { mesh } = this;
    mesh.count = 0;
    mesh.visible = false;
    mesh.instanceMatrix.needsUpdate = true;
    if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
  }

  add({ x, y, z }: Vector, radius: number, colour: string): void {
    const { mesh } = this;
    if (mesh.count === this.capacity) return;
    mesh.setMatrixAt(
      mesh.count,
      this.#matrix.makeScale(radius, radius, radius).setPosition(x, y, z),
    );
    mesh.setColorAt(mesh.count, this.#colour.set(colour));
    mesh.count++;
    mesh.visible = true;
  }
}
