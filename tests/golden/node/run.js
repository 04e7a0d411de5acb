// Runs the WebAssembly golden player, named by the first argument, on this process's standard streams.

import { readFileSync } from "node:fs";

const input = readFileSync(0).values();
/** @type {number[]} */
const output = [];

const host = {
  /** @type {() => number} */
  read_byte: () => input.next().value ?? -1,
  /** @type {(byte: number) => void} */
  write_byte: (byte) => void output.push(byte),
};

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { host });
const main = /** @type {(argc: number, argv: number) => number} */ (instance.exports.main);
process.exitCode = main(0, 0);
process.stdout.write(Uint8Array.from(output));
