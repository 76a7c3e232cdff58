// @ts-check
// Runs a WASI program that sees only the tests' data: node run-wasi.mjs PROGRAM.wasm [ARGUMENT]...
import { readFile } from "node:fs/promises";
import { fileURLToPath, URL } from "node:url";
import { WASI } from "node:wasi";

/** @type {string[]} */
const args = process.argv.slice(2);
const data = fileURLToPath(new URL("../../tests/data", import.meta.url));
const preopens = { [data]: data };
const wasi = new WASI({ version: "preview1", args, preopens, returnOnExit: true });
const { instance } = await WebAssembly.instantiate(await readFile(args[0]), {
    wasi_snapshot_preview1: wasi.wasiImport,
});
process.exitCode = wasi.start(instance);
