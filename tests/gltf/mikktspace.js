// Reads the corners that test_tangents.c prints, and prints for each the degrees between its tangent
// and MikkTSpace's own. A wrong handedness counts as 180.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const { generateTangents } = createRequire(import.meta.url)("mikktspace");

/** @param {number[][]} corners of one mesh */
function judge(corners) {
  /** @param {(row: number[]) => number[]} pick */
  const column = (pick) => new Float32Array(corners.flatMap(pick));
  const tangents = generateTangents(
    column((row) => row.slice(1, 4)),
    column((row) => row.slice(4, 7)),
    column((row) => [row[7], -row[8]]), // Its v grows up the image.
  );
  return corners.map((row, corner) => {
    const [x, y, z, w] = tangents.subarray(4 * corner, 4 * corner + 4);
    const distance = Math.hypot(x - row[9], y - row[10], z - row[11]);
    return w === row[12] ? (Math.asin(Math.min(distance / 2, 1)) * 360) / Math.PI : 180;
  });
}

const rows = readFileSync(0, "utf8")
  .trim()
  .split("\n")
  .map((line) => line.split(" ").map(Number));
const meshes = [...new Set(rows.map((row) => row[0]))];
console.log(JSON.stringify(meshes.flatMap((mesh) => judge(rows.filter((row) => row[0] === mesh)))));
