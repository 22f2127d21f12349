// The one WebAssembly instance that all worlds share, and the scratch memory that holds a call's arguments.
// No view of its memory reaches a program, because a view is emptied whenever the memory grows.
import {NavfolkError} from "./errors.js";
import packed from "./generated/binary.js";
import type {Functions} from "./generated/functions.js";
import {unpack} from "./streams.js";

interface Exports extends Functions {
    memory: WebAssembly.Memory;
    _initialize(): void;
    malloc(size: number): number;
    free(at: number): void;
    host_progress(): number;
    host_clock(): number;
}

/** The functions that host.c imports. */
export interface Host {
    report(context: number, done: number): void;
    now(context: number): number;
}

const SCRATCH_SIZE = 1 << 16;
const MAX_ALLOCATION = 2 ** 31 - 1;

export let wasm: Exports;
export let view: DataView;
export let bytes: Uint8Array;

let scratch = 0;
let scratchUsed = 0;
const largeBlocks: number[] = [];

function renewViews(): void {
    view = new DataView(wasm.memory.buffer);
    bytes = new Uint8Array(wasm.memory.buffer);
}

// The binary is inside a module, so no bundler or server needs to be told about it.
export async function instantiate(host: Host): Promise<void> {
    const imports = {env: {...host, emscripten_notify_memory_growth: renewViews}};
    const {instance} = await WebAssembly.instantiate(await unpack(packed), imports);
    wasm = instance.exports as unknown as Exports;
    renewViews();
    wasm._initialize();
    scratch = wasm.malloc(SCRATCH_SIZE);
}

function allocateLarge(size: number): number {
    const at = size <= MAX_ALLOCATION ? wasm.malloc(size) : 0;
    if (at === 0) throw new NavfolkError("no_memory", `there is no memory for ${size} bytes`);
    largeBlocks.push(at);
    return at;
}

/** Zeroed memory, aligned for any type, which lasts until the call ends. */
export function allocate(size: number): number {
    const rounded = Math.ceil(size / 8) * 8;
    const fits = scratchUsed + rounded <= SCRATCH_SIZE;
    const at = fits ? scratch + scratchUsed : allocateLarge(rounded);
    if (fits) scratchUsed += rounded;
    bytes.fill(0, at, at + rounded);
    return at;
}

export function releaseScratch(): void {
    scratchUsed = 0;
    if (largeBlocks.length > 0) for (const at of largeBlocks.splice(0)) wasm.free(at);
}

export function getUint32(at: number): number {
    return view.getUint32(at, true);
}

export function setUint32(at: number, value: number): void {
    view.setUint32(at, value, true);
}

const decoder = new TextDecoder("utf-8", {ignoreBOM: true});
const encoder = new TextEncoder();

export function readText(at: number): string {
    return bytes[at] === 0 ? "" : decoder.decode(bytes.subarray(at, bytes.indexOf(0, at)));
}

export function putText(text: string): number {
    const encoded = encoder.encode(text);
    const at = allocate(encoded.length + 1);
    bytes.set(encoded, at);
    return at;
}
