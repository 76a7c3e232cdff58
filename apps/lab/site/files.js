// Files that are dropped or chosen, and their way through the baking worker.
/** @import { Baked } from "./baker.js" */

const MODEL_NAME = /\.(glb|gltf|vrm|ossa|bvh|fbx|dae|zae|obj)$/i;

/** @type {Worker | undefined} */
let worker;

/** Abandons the file being baked, whose promise then never settles. */
export function stopBaking() {
  worker?.terminate();
}

/** The model first, and then whatever came with it. @param {File[]} files */
function modelFirst(files) {
  const model = files.find(({ name }) => MODEL_NAME.test(name)) ?? files[0];
  return [model, ...files.filter((file) => file !== model)];
}

/** @param {File[]} files @returns {Promise<Baked>} */
export function bake(files) {
  stopBaking();
  const baker = (worker = new Worker(new URL("baker.js", import.meta.url), { type: "module" }));
  baker.postMessage(files);
  return new Promise((resolve) => {
    baker.onmessage = ({ data }) => resolve(data);
    baker.onerror = () => resolve({ error: "the importer could not be started" });
  }).finally(() => baker.terminate());
}

/** @param {HTMLInputElement} chooser @param {(files: File[]) => void} open */
export function acceptFiles(chooser, open) {
  /** @param {FileList | null | undefined} list */
  const offer = (list) => list?.length && open(modelFirst([...list]));
  chooser.addEventListener("change", () => {
    offer(chooser.files);
    chooser.value = ""; // so that the same file can be chosen again
  });
  addEventListener("dragover", (event) => {
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    event.preventDefault();
    document.body.classList.remove("dropping");
    offer(event.dataTransfer?.files);
  });
}
