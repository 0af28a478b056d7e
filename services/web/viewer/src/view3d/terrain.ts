import {
  BufferAttribute,
  BufferGeometry,
  DoubleSide,
  GridHelper,
  Group,
  InstancedMesh,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  PlaneGeometry,
} from "three";

import type { Level } from "../level/level.js";
import type { Triangles } from "../level/mesh.js";
import { FOOTHOLD_METRES } from "../overview/footholds.js";
import type { GuessedLevel } from "../overview/heat_map_worker.js";
import { levelMaterial } from "./level_material.js";

const FOOTHOLD_COLOUR = "#a9b2cc";
const FOOTHOLD_OPACITY = 0.22;
/** A foothold's share of its cell. The gaps show that it is a guess, and give a sense of depth. */
const FOOTHOLD_SHARE = 0.9;
const GRID_COLOUR = "#2b344b";
const GRID_METRES = 400;
const GRID_SQUARES = 80;

/** The level, or else the places where players have stood. */
export class Terrain {
  readonly group = new Group();

  readonly #solid = levelMaterial(false);
  readonly #translucent = levelMaterial(true);
  // A guess must hide nobody, so it is translucent and leaves no depth.
  readonly #guessed = new MeshBasicMaterial({
    color: FOOTHOLD_COLOUR,
    opacity: FOOTHOLD_OPACITY,
    transparent: true,
    depthWrite: false,
    side: DoubleSide,
    forceSinglePass: true,
  });
  readonly #grid = new GridHelper(GRID_METRES, GRID_SQUARES, GRID_COLOUR, GRID_COLOUR);
  #meshes: Mesh[] = [];

  show(level: Level | undefined, guess: GuessedLevel | undefined): void {
    this.#dispose();
    if (level) {
      const { solid, translucent } = level.mesh;
      this.#add(new Mesh(geometryOf(solid), this.#solid));
      this.#add(new Mesh(geometryOf(translucent), this.#translucent));
    } else if (guess) {
      this.#addGuess(guess);
    }
  }

  #addGuess({ footholds, area }: GuessedLevel): void {
    const side = FOOTHOLD_SHARE * FOOTHOLD_METRES;
    const tile = new PlaneGeometry(side, side).rotateX(-Math.PI / 2);
    const tiles = new InstancedMesh(tile, this.#guessed, footholds.length / 3);
    const matrix = new Matrix4();
    let lowest = footholds.at(1) ?? 0;
    for (let i = 0; i < tiles.count; i++) {
      const [x, y, z] = footholds.subarray(3 * i, 3 * i + 3);
      tiles.setMatrixAt(i, matrix.makeTranslation(x, y, z));
      lowest = Math.min(lowest, y);
    }
    this.#add(tiles);
    // The grid gives a horizon where nobody has walked.
    this.#grid.position.set((area.left + area.right) / 2, lowest, (area.top + area.bottom) / 2);
    this.group.add(this.#grid);
  }

  #add(mesh: Mesh): void {
    // The camera is always inside it, so measuring a large one for culling would be wasted.
    mesh.frustumCulled = false;
    this.#meshes.push(mesh);
    this.group.add(mesh);
  }

  #dispose(): void {
    for (const mesh of this.#meshes) {
      mesh.geometry.dispose();
      if (mesh instanceof InstancedMesh) mesh.dispose();
    }
    this.#meshes = [];
    this.group.clear();
  }
}

function geometryOf({ positions, colours }: Triangles): BufferGeometry {
  return new BufferGeometry()
    .setAttribute("position", new BufferAttribute(positions, 3))
    .setAttribute("colour", new BufferAttribute(colours, 4, true));
}
