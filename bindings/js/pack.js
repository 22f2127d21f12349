// node pack.js FILE.wasm prints the module that src/streams.ts unpacks.
import assert from "node:assert/strict";
import {execFileSync} from "node:child_process";
import {readFileSync, rmSync, writeFileSync} from "node:fs";

import {unpack, Walk} from "../../build/npm/dist/streams.js";

const LONG_STREAM = 3000; // bytes. Shorter ones share a chunk, since each chunk takes a moment to open

function split(file) {
    const streams = {};
    let at = 0;
    const give = (key) => {
        (streams[key] ??= []).push(file[at]);
        return file[at++];
    };
    const byteAfterNumber = () => file[at + file.subarray(at).findIndex((byte) => byte < 0x80) + 1];
    new Walk(give, byteAfterNumber).file(file.length);
    return streams;
}

// Zopfli deflates 4% smaller than zlib. It reads only files.
function deflate(bytes, scratchFile) {
    writeFileSync(scratchFile, Uint8Array.from(bytes));
    const deflated = execFileSync("zopfli", ["--zlib", "-c", scratchFile]);
    rmSync(scratchFile);
    return deflated.toString("base64");
}

const path = process.argv[2];
const file = readFileSync(path);
const streams = Object.entries(split(file));
const isLong = ([, bytes]) => bytes.length >= LONG_STREAM;
const chunks = [...streams.filter(isLong).map((stream) => [stream]), streams.filter((stream) => !isLong(stream))];
const packed = {
    size: file.length,
    chunks: chunks.map((chunk) => ({
        lengths: Object.fromEntries(chunk.map(([key, bytes]) => [key, bytes.length])),
        deflated: deflate(chunk.flatMap(([, bytes]) => bytes), `${path}.chunk`),
    })),
};
assert.ok(file.equals(await unpack(packed)), "the streams do not give the file back");
console.log(`export default ${JSON.stringify(packed)};`);
