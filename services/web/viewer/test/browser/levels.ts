// Small levels whose every surface a test can work out.

import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { Document, NodeIO, type vec3, type vec4 } from "@gltf-transform/core";

import { scratchDirectory } from "../../../testing/programs.js";

/** A box between two corners, in glTF's coordinates. */
export interface Block {
  readonly from: vec3;
  readonly to: vec3;
  readonly colour?: vec4;
  readonly glass?: boolean;
}

const GREY: vec4 = [0.4, 0.4, 0.4, 1];

/** Corner `i` of the unit cube has the bits of `i` as its x, y and z. */
const CORNERS = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((i) => [i & 1, (i >> 1) & 1, i >> 2]);
const FACES = [
  [0, 4, 6, 2],
  [1, 3, 7, 5],
  [0, 1, 5, 4],
  [2, 6, 7, 3],
  [0, 2, 3, 1],
  [4, 5, 7, 6],
];

/** A slab whose top is at `height`, and which reaches 20 m each way. */
export function slab(height: number): Block {
  return { from: [-20, height - 0.25, -20], to: [20, height, 20] };
}

/** Writes a binary glTF in which each block is a unit cube, placed by its node's transform. */
export async function writeLevel(blocks: readonly Block[]): Promise<string> {
  const document = new Document();
  const buffer = document.createBuffer();
  const scene = document.createScene();
  const corners = document.createAccessor("", buffer).setType("VEC3");
  corners.setArray(new Float32Array(CORNERS));
  const indices = document.createAccessor("", buffer);
  indices.setArray(new Uint16Array(FACES.flatMap(([a, b, c, d]) => [a, b, c, a, c, d])));
  for (const { from, to, colour = GREY, glass } of blocks) {
    const material = document.createMaterial().setBaseColorFactor(colour);
    material.setAlphaMode(glass ? "BLEND" : "OPAQUE");
    const cube = document.createPrimitive().setAttribute("POSITION", corners).setIndices(indices);
    const mesh = document.createMesh().addPrimitive(cube.setMaterial(material));
    const size = to.map((value, axis) => value - from[axis]) as vec3;
    scene.addChild(document.createNode().setMesh(mesh).setTranslation(from).setScale(size));
  }
  const path = join(scratchDirectory(), "level.glb");
  writeFileSync(path, await new NodeIO().writeBinary(document));
  return path;
}
