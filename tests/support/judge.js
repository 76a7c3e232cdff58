// Outside opinions of a glTF file, as JSON on standard output.
//
//   node judge.js validate FILE...      the Khronos validator's errors, for each file
//   node judge.js pose FILE CLIP TIME   where three.js puts each vertex, in `ossa pose`'s order
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";

/**
 * @param {string} file
 * @returns {Promise<string[]>}
 */
async function validate(file) {
  const { validateBytes } = await import("gltf-validator");
  const report = await validateBytes(new Uint8Array(readFileSync(file)), {
    maxIssues: 0,
    externalResourceFunction: async (/** @type {string} */ uri) =>
      new Uint8Array(readFileSync(join(dirname(file), decodeURIComponent(uri)))),
  });
  /** @type {{severity: number, code: string, pointer: string, message: string}[]} */
  const messages = report.issues.messages;
  return messages
    .filter((issue) => issue.severity === 0)
    .map((issue) => `${issue.code} ${issue.pointer}: ${issue.message}`);
}

/**
 * @param {string} file a .glb
 * @param {number} clip
 * @param {number} time in seconds
 * @returns {Promise<number[][]>}
 */
async function pose(file, clip, time) {
  const { AnimationMixer, LoopOnce, Vector3 } = await import("three");
  const { GLTFLoader } = await import("three/addons/loaders/GLTFLoader.js");
  const loader = new GLTFLoader();
  loader.register(() => ({ name: "no_textures", loadTexture: async () => null })); // Node has no images.
  const gltf = await loader.parseAsync(new Uint8Array(readFileSync(file)).buffer, "");

  const mixer = new AnimationMixer(gltf.scene);
  const action = mixer.clipAction(gltf.animations[clip]).setLoop(LoopOnce, 1);
  action.clampWhenFinished = true;
  action.play();
  mixer.setTime(time);
  gltf.scene.updateMatrixWorld(true);

  // A node with several primitives is a group of meshes that are no nodes themselves.
  const nodes = await gltf.parser.getDependencies("node");
  const isPrimitive = (/** @type {any} */ child) => child.isMesh && !nodes.includes(child);
  return nodes
    .flatMap((/** @type {any} */ node) => (node.isMesh ? [node] : node.children.filter(isPrimitive)))
    .flatMap((/** @type {any} */ mesh) =>
      Array.from({ length: mesh.geometry.attributes.position.count }, (_, vertex) =>
        mesh.getVertexPosition(vertex, new Vector3()).applyMatrix4(mesh.matrixWorld).toArray(),
      ),
    );
}

const [command, ...words] = process.argv.slice(2);
const verdict =
  command === "pose"
    ? await pose(words[0], Number(words[1]), Number(words[2]))
    : await Promise.all(words.map(validate));
console.log(JSON.stringify(verdict));
