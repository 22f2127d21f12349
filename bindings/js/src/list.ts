// Lists carry arrays into WebAssembly's memory and back.
import * as codec from "./codec.js";
import {requireArray, requireKeys, wrongType} from "./errors.js";
import {allocate, bytes, getUint32, wasm} from "./memory.js";
import type {RecordCodec} from "./record.js";
import type {Scope} from "./scope.js";

/** Many records, as a typed array for each field. A point takes three numbers in its array, and anything else one. */
export type Columns<Item> = {readonly count: number} & {readonly [Key in keyof Item]: Float64Array};

export interface Span {
    at: number;
    length: number;
}

export interface List<Got> {
    readonly itemSize: number;
    put(values: unknown, name: string, scope: Scope): Span;
    read(at: number, length: number, scope: Scope, into?: Got | null): Got;
}

function reserve(length: number, itemSize: number): Span {
    return {at: length === 0 ? 0 : allocate(length * itemSize), length};
}

function putEach(item: codec.Codec<unknown>, values: ArrayLike<unknown>, name: string, scope: Scope): Span {
    const span = reserve(values.length, item.size);
    for (let i = 0; i < span.length; i++) codec.place(item, span.at + i * item.size, values[i], `${name}[${i}]`, scope);
    return span;
}

export function of<Got>(item: codec.Codec<Got>): List<Got[]> {
    return {
        itemSize: item.size,
        put: (values, name, scope) => putEach(item, requireArray(values, name), name, scope),
        read: (at, length, scope) => Array.from({length}, (_, i) => item.read(at + i * item.size, scope)),
    };
}

/** For arrays in which the library leaves no nulls. */
export function ofPresent<Got>(item: codec.Codec<Got | null>): List<Got[]> {
    return of(item) as List<Got[]>;
}

interface TypedArray extends ArrayLike<number> {
    set(values: ArrayLike<number>): void;
    slice(): this;
}

function isTypedArray(value: unknown): value is TypedArray {
    return ArrayBuffer.isView(value) && "length" in value;
}

type TypedArrayClass<Typed> = new (buffer: ArrayBuffer, at: number, length: number) => Typed;

function numbers<Typed extends TypedArray>(Class: TypedArrayClass<Typed>, item: codec.Codec<number>): List<Typed> {
    return {
        itemSize: item.size,
        put(given, name, scope) {
            const values = given instanceof ArrayBuffer && item.size === 1 ? new Uint8Array(given) : given;
            if (values instanceof Class) {
                const span = reserve(values.length, item.size);
                new Class(wasm.memory.buffer, span.at, span.length).set(values);
                return span;
            }
            return putEach(item, isTypedArray(values) ? values : requireArray(values, name), name, scope);
        },
        read: (at, length) => new Class(wasm.memory.buffer, at, length).slice(),
    };
}

export const uint8 = numbers<Uint8Array>(Uint8Array, codec.uint8);
export const uint32 = numbers<Uint32Array>(Uint32Array, codec.uint32);
export const float32 = numbers<Float32Array>(Float32Array, codec.float32);
export const float64 = numbers<Float64Array>(Float64Array, codec.float64);

function isFlat(values: unknown): values is ArrayLike<number> {
    return codec.isFloatArray(values) || (Array.isArray(values) && values.every((each) => typeof each === "number"));
}

const separatePoints = of(codec.point);

export const points: List<codec.Vec3[]> = {
    ...separatePoints,
    put(values, name, scope) {
        if (!isFlat(values)) return separatePoints.put(values, name, scope);
        const span = reserve(groups({at: 0, length: values.length}, 3, name), codec.point.size);
        new Float64Array(wasm.memory.buffer, span.at, values.length).set(values);
        return span;
    },
};

interface Column {
    key: string;
    offset: number;
    width: number;
    codec: codec.Codec<unknown>;
}

function readColumn(column: Column, rows: Span, size: number, values: Float64Array): void {
    const first = rows.at + column.offset;
    if (column.codec === codec.uint32) {
        for (let i = 0; i < rows.length; i++) values[i] = getUint32(first + i * size);
        return;
    }
    const {width} = column;
    const doubles = new Float64Array(wasm.memory.buffer);
    for (let i = 0, from = first / 8; i < rows.length; i++, from += size / 8) {
        for (let k = 0; k < width; k++) values[i * width + k] = doubles[from + k];
    }
}

function writeColumn(column: Column, rows: Span, size: number, values: unknown, name: string, scope: Scope): void {
    if (!codec.isFloatArray(values)) throw wrongType(name, "a Float64Array or a Float32Array", values);
    requireLength(values.length, rows.length * column.width, name);
    const part = column.width === 1 ? column.codec : codec.float64;
    for (let i = 0; i < values.length; i++) {
        const row = rows.at + Math.floor(i / column.width) * size;
        part.write(row + column.offset + (i % column.width) * part.size, values[i], name, scope);
    }
}

/** Records of points and numbers, which are read as columns, and are given either so or one by one. */
export function columns<Item>(item: RecordCodec<Item>): List<Columns<Item>> {
    const all = Object.entries(item.members).map(([key, {offset, codec: each}]): Column => {
        return {key, offset, codec: each!, width: each === codec.point ? 3 : 1};
    });
    const keys = ["count", ...Object.keys(item.members)];
    return {
        itemSize: item.size,
        put(values, name, scope) {
            if (Array.isArray(values)) return putEach(item, values, name, scope);
            const given = requireKeys(values, keys, name);
            const rows = reserve(codec.uint32.lower(given.count, `${name}.count`, scope), item.size);
            for (const column of all) {
                writeColumn(column, rows, item.size, given[column.key], `${name}.${column.key}`, scope);
            }
            return rows;
        },
        read(at, length, _, into) {
            const result = requireKeys(into ?? {}, keys, "into");
            result.count = length;
            for (const column of all) {
                const old = result[column.key];
                const fits = old instanceof Float64Array && old.length === length * column.width;
                const values = (result[column.key] = fits ? old : new Float64Array(length * column.width));
                readColumn(column, {at, length}, item.size, values);
            }
            return result as Columns<Item>;
        },
    };
}

export function requireLength(length: number, wanted: number, name: string): void {
    if (length !== wanted) throw new RangeError(`${name} must have ${wanted} items, but has ${length}`);
}

/** How many groups, such as triangles, an array holds. */
export function groups(span: Span, itemsEach: number, name: string): number {
    if (span.length % itemsEach === 0) return span.length / itemsEach;
    throw new RangeError(`${name} must have a multiple of ${itemsEach} items, but has ${span.length}`);
}

/** The sum of the array that a field points to, or null if it points to none. */
export function sum(field: number, length: number): number | null {
    const at = getUint32(field);
    return at === 0 ? null : new Uint32Array(bytes.buffer, at, length).reduce((total, each) => total + each, 0);
}

/** Calls a function that copies up to a capacity: once to learn how many items there are, and once to get them. */
export function fetch<Got>(
    list: List<Got>,
    itemsEach: number,
    run: (at: number, capacity: number) => number,
    scope: Scope,
): Got {
    const count = run(0, 0);
    const at = allocate(count * itemsEach * list.itemSize);
    if (count > 0) run(at, count);
    return list.read(at, count * itemsEach, scope);
}
