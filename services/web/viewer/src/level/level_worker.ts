// A web worker that reads one level and draws its plans, so that a large one never stalls the page.

import type { Axes } from "@reel/decoder";

import { errorSentence } from "../format.js";
import type { LevelMesh } from "./mesh.js";
import { drawPlan, type PlanRequest } from "./plan.js";
import { readGltf } from "./read_gltf.js";
import { type Survey, survey } from "./survey.js";

/** The first request. Each later one is a `PlanRequest`, and is answered with a `Plan`. */
export interface ReadRequest {
  readonly file: ArrayBuffer;
  readonly axes: Axes;
}

export interface ReadResponse extends Survey {
  readonly mesh: LevelMesh;
}

let mesh: LevelMesh;

async function read({ file, axes }: ReadRequest): Promise<void> {
  mesh = await readGltf(new Uint8Array(file), axes);
  const response: ReadResponse = { mesh, ...survey(mesh) };
  postMessage(response, { transfer: [response.ground.positions.buffer] });
}

onmessage = ({ data }: MessageEvent<ReadRequest | PlanRequest>) => {
  if ("file" in data) {
    read(data).catch((error: unknown) => postMessage({ failure: errorSentence(error) }));
  } else {
    const plan = drawPlan(mesh, data);
    postMessage(plan, { transfer: [plan.pixels.buffer] });
  }
};
