// Where three-vrm's constraints and springs put a file's nodes, at 60 frames a second.
//
//   node three_vrm.js FILE FRAMES SWAY
//
// The whole scene moves along x by SWAY * (1 - cos 5t) metres, and a node named "driver" turns as
// test_three_vrm.c has it. Each frame prints each node's position and z axis, a line each.
import { readFileSync } from "node:fs";
import { VRMNodeConstraintLoaderPlugin, VRMSpringBoneLoaderPlugin } from "@pixiv/three-vrm";
import { Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

/**
 * The nodes and the extensions alone, since there is nothing here to decode images.
 * @param {string} file
 * @returns {string}
 */
function readSkeleton(file) {
  const bytes = readFileSync(file);
  const isBinary = bytes.toString("latin1", 0, 4) === "glTF";
  const text = isBinary ? bytes.toString("utf8", 20, 20 + bytes.readUInt32LE(12)) : String(bytes);
  const { asset, scenes, scene, nodes, extensions, extensionsUsed } = JSON.parse(text);
  for (const node of nodes) {
    delete node.mesh;
    delete node.skin;
  }
  return JSON.stringify({ asset, scenes, scene, nodes, extensions, extensionsUsed });
}

const [file, frames, sway] = process.argv.slice(2);
const gltf = await new GLTFLoader()
  .register((parser) => new VRMSpringBoneLoaderPlugin(parser))
  .register((parser) => new VRMNodeConstraintLoaderPlugin(parser))
  .parseAsync(readSkeleton(file), "");
const nodes = await gltf.parser.getDependencies("node");
const lines = [];
for (let frame = 1; frame <= Number(frames); frame++) {
  gltf.scene.position.x = Number(sway) * (1 - Math.cos((5 * frame) / 60));
  gltf.scene
    .getObjectByName("driver")
    ?.quaternion.setFromAxisAngle(new Vector3(0.48, 0.6, 0.64), frame / 30);
  gltf.scene.updateMatrixWorld(true);
  gltf.userData.vrmNodeConstraintManager?.update();
  gltf.userData.vrmSpringBoneManager?.update(1 / 60);
  gltf.scene.updateMatrixWorld(true);
  for (const { matrixWorld } of nodes) {
    lines.push([12, 13, 14, 8, 9, 10].map((i) => matrixWorld.elements[i].toFixed(6)).join(" "));
  }
}
console.log(lines.join("\n"));
