// A web worker that builds a bounding volume hierarchy, which takes seconds for a large level.

import { BufferAttribute, BufferGeometry } from "three";
import { MeshBVH } from "three-mesh-bvh";

onmessage = ({ data: positions }: MessageEvent<Float32Array>) => {
  const geometry = new BufferGeometry().setAttribute("position", new BufferAttribute(positions, 3));
  const tree = MeshBVH.serialize(new MeshBVH(geometry), { cloneBuffers: false });
  postMessage(tree, { transfer: tree.roots });
};
