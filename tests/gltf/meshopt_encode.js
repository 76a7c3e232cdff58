// meshoptimizer's own encoder, for the streams that ossa decodes itself. It reads a JSON object of
// `bytes` (or of `colors` and their `bits`) and `stride`, and prints the stream and what the
// library's decoder makes of it.
import { readFileSync } from "node:fs";
import { MeshoptDecoder, MeshoptEncoder } from "meshoptimizer";

await Promise.all([MeshoptEncoder.ready, MeshoptDecoder.ready]);

/** @param {{bytes?: number[], colors?: number[], bits: number, stride: number}} job */
function encode({ bytes, colors, bits, stride }) {
  const elements = colors
    ? MeshoptEncoder.encodeFilterColor(new Float32Array(colors), colors.length / 4, stride, bits)
    : new Uint8Array(bytes ?? []);
  const count = elements.length / stride;
  const stream = MeshoptEncoder.encodeVertexBufferLevel(elements, count, stride, 3, 1);
  const decoded = new Uint8Array(elements.length);
  const filter = colors ? "COLOR" : "NONE";
  MeshoptDecoder.decodeGltfBuffer(decoded, count, stride, stream, "ATTRIBUTES", filter);
  return { stream: [...stream], decoded: [...decoded] };
}

console.log(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(encode)));
