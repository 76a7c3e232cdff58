// A worker that turns dropped files into a baked model, so that the page keeps playing meanwhile.
import { createOssa } from "./ossa.js";

/** @typedef {{bytes: Uint8Array, warnings: string[]} | {error: string}} Baked */

/** @param {File} file */
async function read(file) {
  if (file.size >= 2 ** 31) {
    throw new Error("files of 2 GB and more are not read");
  }
  return { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) };
}

/** @param {MessageEvent<File[]>} event the model's file first */
self.onmessage = async ({ data }) => {
  try {
    const [file, ...companions] = await Promise.all(data.map(read));
    const character = (await createOssa()).load(file, companions);
    const bytes = character.bake();
    self.postMessage({ bytes, warnings: character.warnings }, { transfer: [bytes.buffer] });
  } catch (error) {
    self.postMessage({ error: error instanceof Error ? error.message : String(error) });
  }
};
