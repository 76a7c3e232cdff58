// What three-vrm makes of a VRM's face, as JSON.
//
//   node three_vrm_face.js play MODEL CLIP TIME...   at each time, the vertices of each node in turn
//   node three_vrm_face.js look MODEL X Y Z...       the yaw and pitch toward each point, in degrees
import { readFileSync } from "node:fs";
import { VRMCoreLoaderPlugin } from "@pixiv/three-vrm";
import {
  createVRMAnimationClip,
  VRMAnimationLoaderPlugin,
  VRMLookAtQuaternionProxy,
} from "@pixiv/three-vrm-animation";
import { AnimationMixer, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

/** @param {string} file */
function load(file) {
  return new GLTFLoader()
    .register((parser) => new VRMCoreLoaderPlugin(parser))
    .register((parser) => new VRMAnimationLoaderPlugin(parser))
    .parseAsync(new Uint8Array(readFileSync(file)).buffer, "");
}

const [action, file, ...words] = process.argv.slice(2);
const model = await load(file);
const vrm = model.userData.vrmCore;

async function play() {
  const [clipFile, ...times] = words;
  const [animation] = (await load(clipFile)).userData.vrmAnimations;
  vrm.scene.add(Object.assign(new VRMLookAtQuaternionProxy(vrm.lookAt), { name: "gaze" }));
  const mixer = new AnimationMixer(vrm.scene);
  mixer.clipAction(createVRMAnimationClip(animation, vrm)).play();

  const nodes = await model.parser.getDependencies("node");
  return times.map((time) => {
    mixer.setTime(Number(time));
    vrm.update(0);
    vrm.scene.updateMatrixWorld(true);
    const positions = [];
    for (const node of nodes) {
      for (let v = 0; node.isMesh && v < node.geometry.attributes.position.count; v++) {
        positions.push(node.localToWorld(node.getVertexPosition(v, new Vector3())).toArray());
      }
    }
    return positions;
  });
}

// The head is turned from its rest, as test_face.c has it.
function look() {
  vrm.humanoid.getRawBoneNode("head").rotateY(1);
  vrm.scene.updateMatrixWorld(true);
  return Array.from({ length: words.length / 3 }, (_, point) => {
    vrm.lookAt.lookAt(new Vector3().fromArray(words.map(Number), 3 * point));
    return [vrm.lookAt.yaw, vrm.lookAt.pitch];
  });
}

console.log(JSON.stringify(action === "play" ? await play() : look()));
