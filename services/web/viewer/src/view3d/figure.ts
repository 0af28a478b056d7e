import {
  BoxGeometry,
  type BufferGeometry,
  CapsuleGeometry,
  CustomBlending,
  EdgesGeometry,
  GreaterDepth,
  Group,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  SphereGeometry,
} from "three";

import { USUAL_SHAPE } from "../space/shape.js";
import { middleOf, subtract } from "../space/vector.js";
import { DrawOrder } from "./draw_order.js";
import type { Player } from "./scene3d.js";

// The parts of a player of the usual shape, who stands at the origin and faces +x.
const TORSO = new CapsuleGeometry(0.25, 0.36, 4, 12).scale(0.75, 1, 1.15).translate(0, 1.03, 0);
const LEGS = [-0.13, 0.13].map((z) => new CapsuleGeometry(0.11, 0.6, 3, 8).translate(0, 0.41, z));
// These are placed from the eye, since they turn about it with the pitch.
const HEAD = new SphereGeometry(0.18, 14, 10);
const VISOR = new BoxGeometry(0.14, 0.09, 0.26).translate(0.12, 0.01, 0);
const GUN = new BoxGeometry(0.62, 0.09, 0.08).translate(0.36, -0.32, 0.16);

const BOX = new BoxGeometry();
const BOX_EDGES = new EdgesGeometry(BOX);
const GEAR = new MeshLambertMaterial({ color: "#e9e6de" });

const BOX_OPACITY = 0.2;
const EDGE_OPACITY = 0.55;
const SILHOUETTE_OPACITY = 0.65;
const DEAD_BRIGHTNESS = 0.3;
/** A dead player lies flattened to this share of their depth, so that they hide nobody. */
const DEAD_THICKNESS = 0.4;

/** One player: a figure that shows their facing and pitch, inside the box that is their extent. */
export class Figure {
  readonly group = new Group();

  readonly #skin = new MeshLambertMaterial();
  readonly #fill = new MeshBasicMaterial({
    transparent: true,
    opacity: BOX_OPACITY,
    depthWrite: false,
  });
  readonly #edge = new LineBasicMaterial({ transparent: true, opacity: EDGE_OPACITY });
  // Drawn where the level is in front. It blends without being `transparent`, which would have it
  // drawn after the figures, so that they too would count as walls.
  readonly #silhouette = new MeshBasicMaterial({
    blending: CustomBlending,
    opacity: SILHOUETTE_OPACITY,
    depthFunc: GreaterDepth,
    depthWrite: false,
  });

  readonly #body = new Group();
  readonly #head = new Group();
  readonly #gear = new Group();
  readonly #box = new Group();

  constructor() {
    for (const part of [VISOR, GUN]) this.#gear.add(meshOf(part, GEAR, DrawOrder.solid));
    this.#head.add(...this.#limb(HEAD), this.#gear);
    this.#head.position.y = USUAL_SHAPE.eye;
    this.#body.add(this.#head, ...[TORSO, ...LEGS].flatMap((part) => this.#limb(part)));
    this.#body.rotation.order = "YZX";
    this.#box.add(new Mesh(BOX, this.#fill), new LineSegments(BOX_EDGES, this.#edge));
    this.group.add(this.#body, this.#box);
  }

  pose({ position, box, shape, yaw, pitch, dead, colour }: Player, seeThrough: boolean): void {
    for (const material of [this.#skin, this.#fill, this.#edge, this.#silhouette]) {
      material.color.set(colour);
    }
    if (dead) this.#skin.color.multiplyScalar(DEAD_BRIGHTNESS);
    this.#silhouette.visible = seeThrough && !dead;

    this.#box.visible = !dead;
    this.#box.position.copy(middleOf(box));
    this.#box.scale.copy(subtract(box.max, box.min));

    const width = shape.radius / USUAL_SHAPE.radius;
    const height = (shape.top - shape.bottom) / USUAL_SHAPE.top;
    this.#body.position.set(position.x, box.min.y, position.z);
    this.#body.scale.set(dead ? DEAD_THICKNESS * width : width, height, width);
    this.#body.rotation.set(0, yaw ?? 0, dead ? Math.PI / 2 : 0);
    this.#head.rotation.z = dead ? 0 : (pitch ?? 0);
    // With no yaw, a gun would point in a direction that was never recorded.
    this.#gear.visible = yaw !== undefined && !dead;
  }

  #limb(geometry: BufferGeometry): Mesh[] {
    return [
      meshOf(geometry, this.#silhouette, DrawOrder.againstLevel),
      meshOf(geometry, this.#skin, DrawOrder.solid),
    ];
  }
}

function meshOf(geometry: BufferGeometry, material: Mesh["material"], renderOrder: number): Mesh {
  return Object.assign(new Mesh(geometry, material), { renderOrder });
}
