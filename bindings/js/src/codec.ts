// Codecs carry single values into WebAssembly's memory and back. They check all that a program gives them.
import {advice, NavfolkError, wrongType} from "./errors.js";
import type {Agent} from "./generated/classes.js";
import {CLOCK, PROGRESS, VALUE, VEC3} from "./generated/functions.js";
import {allocate, getUint32, putText, readText, setUint32, view, wasm} from "./memory.js";
import {Handle, type Scope} from "./scope.js";

export interface Vec3 {
    x: number;
    y: number;
    z: number;
}

/**
 * Any object with x, y and z, such as a Vector3 of three.js; three numbers; or the two along the ground. Where the
 * axes have Z up, as in a 2D game, an object needs no z.
 */
export type Point =
    | {readonly x: number; readonly y: number; readonly z?: number}
    | readonly [number, number, number]
    | readonly [number, number]
    | Float32Array
    | Float64Array;

/** Points, or their x, y and z in turn. */
export type Points = readonly Point[] | readonly number[] | Float32Array | Float64Array;

/** The value of a brain's variable. A point or an agent that is not set is null. */
export type Variable = number | boolean | Vec3 | Agent | null;

export interface Codec<Got> {
    readonly size: number;
    read(at: number, scope: Scope): Got;
    write(at: number, value: unknown, name: string, scope: Scope): void;
    /** Fills in the defaults that `write` then overrides. */
    prepare?(at: number, value: unknown, name: string, scope: Scope): void;
}

/** How a value is passed as an argument or a result. */
interface Conversion<Got, Raw> {
    lower(value: unknown, name: string, scope: Scope): Raw;
    lift(raw: Raw, scope: Scope): Got;
}

export type Scalar<Got, Raw = number> = Codec<Got> & Conversion<Got, Raw>;

type Storage<Raw> = [size: number, load: (at: number) => Raw, store: (at: number, raw: Raw) => void];

const BYTE: Storage<number> = [1, (at) => view.getUint8(at), (at, raw) => view.setUint8(at, raw)];
const WORD: Storage<number> = [4, getUint32, setUint32];
const LONG: Storage<bigint> = [8, (at) => view.getBigUint64(at, true), (at, raw) => view.setBigUint64(at, raw, true)];
const FLOAT: Storage<number> = [4, (at) => view.getFloat32(at, true), (at, raw) => view.setFloat32(at, raw, true)];
const DOUBLE: Storage<number> = [8, (at) => view.getFloat64(at, true), (at, raw) => view.setFloat64(at, raw, true)];

function scalar<Got, Raw>([size, load, store]: Storage<Raw>, conversion: Conversion<Got, Raw>): Scalar<Got, Raw> {
    return {
        ...conversion,
        size,
        read: (at, scope) => conversion.lift(load(at), scope),
        write: (at, value, name, scope) => store(at, conversion.lower(value, name, scope)),
    };
}

function requireNumber(value: unknown, name: string): number {
    if (typeof value !== "number") throw wrongType(name, "a number", value);
    return value;
}

function wholeNumber(least: number, most: number): (value: unknown, name: string) => number {
    return (value, name) => {
        if (typeof value === "number" && Number.isInteger(value) && value >= least && value <= most) return value;
        throw wrongType(name, `a whole number from ${least} to ${most}`, value);
    };
}

function lowerUint64(value: unknown, name: string): bigint {
    const whole = Number.isSafeInteger(value) ? BigInt(value as number) : value;
    if (typeof whole === "bigint" && whole === BigInt.asUintN(64, whole)) return whole;
    throw wrongType(name, "a whole number or a bigint from 0 to 2 ** 64 - 1", value);
}

export function requiredText(value: unknown, name: string): number {
    if (typeof value !== "string" || value.includes("\0")) throw wrongType(name, "a string with no NUL", value);
    return putText(value);
}

function onlyRead(_at: unknown, _value: unknown, name: string): never {
    throw new TypeError(`${name} cannot be set`);
}

export const float64 = scalar(DOUBLE, {lower: requireNumber, lift: (raw) => raw});
export const float32 = scalar(FLOAT, {lower: requireNumber, lift: (raw) => raw});
export const uint8 = scalar(BYTE, {lower: wholeNumber(0, 255), lift: (raw) => raw});
export const uint32 = scalar(WORD, {lower: wholeNumber(0, 2 ** 32 - 1), lift: (raw) => raw >>> 0});
export const int32 = scalar(WORD, {lower: wholeNumber(-(2 ** 31), 2 ** 31 - 1), lift: (raw) => raw | 0});
export const uint64 = scalar(LONG, {lower: lowerUint64, lift: (raw) => BigInt.asUintN(64, raw)});
export const counter = scalar(LONG, {lower: lowerUint64, lift: (raw) => Number(raw)});

export const flag = scalar(WORD, {
    lower(value, name) {
        if (typeof value !== "boolean") throw wrongType(name, "true or false", value);
        return Number(value);
    },
    lift: (raw) => raw !== 0,
});

export const text = scalar(WORD, {
    lower: (value, name) => (value === null ? 0 : requiredText(value, name)),
    lift: (raw) => (raw === 0 ? null : readText(raw)),
});

/** Text that lies in its struct. */
export const characters: Codec<string> = {size: 1, read: readText, write: onlyRead};

export const symbol: Codec<string> = {
    size: 4,
    read: (at, scope) => (getUint32(at) === 0 ? "" : readText(wasm.nfk_symbol_text(scope.address, getUint32(at)))),
    write: onlyRead,
};

/** An enum, whose values are words. */
export function word<Word extends string>(codes: Record<Word, number>): Scalar<Word> {
    const choices = Object.keys(codes) as Word[];
    const words = new Map(choices.map((each) => [codes[each], each]));
    return scalar(WORD, {
        lower(value, name) {
            if (typeof value !== "string") throw wrongType(name, `a word such as "${choices[0]}"`, value);
            if (Object.hasOwn(codes, value)) return codes[value as Word];
            throw new TypeError(`${name} cannot be "${value}"${advice(value, choices)}`);
        },
        lift: (raw) => words.get(raw)!,
    });
}

export function handle<Kind extends Handle>(kind: Kind[typeof Symbol.toStringTag]): Scalar<Kind | null> {
    return scalar(WORD, {
        lower(value, name, scope) {
            if (value === null) return 0;
            if (!(value instanceof Handle) || value[Symbol.toStringTag] !== kind) {
                throw wrongType(name, `${/^[AEIO]/.test(kind) ? "an" : "a"} ${kind}`, value);
            }
            if (value.scope !== scope) throw new NavfolkError("invalid", `${name} belongs to another world`);
            return value.id;
        },
        lift: (raw, scope) => (raw === 0 ? null : (scope.handle(kind, raw >>> 0) as Kind)),
    });
}

export function isFloatArray(value: unknown): value is Float32Array | Float64Array {
    return value instanceof Float32Array || value instanceof Float64Array;
}

function coordinates(value: unknown, scope: Scope): Iterable<unknown> {
    if (!Array.isArray(value) && !isFloatArray(value)) {
        const {x, y, z = scope.isZUp ? 0 : undefined} = (value ?? {}) as Partial<Vec3>;
        return [x, y, z];
    }
    const items = value as unknown[];
    if (items.length !== 2) return items;
    return scope.isZUp ? [items[0], items[1], 0] : [items[0], 0, items[1]];
}

export const point: Codec<Vec3> = {
    size: VEC3.size,
    read: (at) => ({
        x: view.getFloat64(at + VEC3.x, true),
        y: view.getFloat64(at + VEC3.y, true),
        z: view.getFloat64(at + VEC3.z, true),
    }),
    write(at, value, name, scope) {
        const [x, y, z, extra] = coordinates(value, scope);
        if (typeof x !== "number" || typeof y !== "number" || typeof z !== "number" || extra !== undefined) {
            throw wrongType(name, "a point: {x, y, z}, or an array of two or three numbers", value);
        }
        view.setFloat64(at + VEC3.x, x, true);
        view.setFloat64(at + VEC3.y, y, true);
        view.setFloat64(at + VEC3.z, z, true);
    },
};

const agent = handle<Agent>("Agent");

export const variable: Codec<Variable> = {
    size: VALUE.size,
    read(at, scope) {
        const type = getUint32(at + VALUE.type);
        const isSet = flag.read(at + VALUE.isSet, scope);
        if (type === VALUE.types.number) return float64.read(at + VALUE.number, scope);
        if (type === VALUE.types.flag) return isSet;
        if (!isSet) return null;
        return type === VALUE.types.point ? point.read(at + VALUE.point, scope) : agent.read(at + VALUE.agent, scope);
    },
    // Null has no type of its own, so it keeps the one that is there.
    write(at, value, name, scope) {
        const setType = (type: number) => setUint32(at + VALUE.type, type);
        setUint32(at + VALUE.isSet, Number(value !== null && value !== false));
        if (value === null) {
            float64.write(at + VALUE.number, 0, name, scope);
            agent.write(at + VALUE.agent, null, name, scope);
        } else if (typeof value === "boolean") {
            setType(VALUE.types.flag);
        } else if (value instanceof Handle) {
            setType(VALUE.types.agent);
            agent.write(at + VALUE.agent, value, name, scope);
        } else if (typeof value === "object") {
            setType(VALUE.types.point);
            point.write(at + VALUE.point, value, name, scope);
        } else {
            setType(VALUE.types.number);
            float64.write(at + VALUE.number, value, name, scope);
        }
    },
};

function requireFunction<Callback>(value: unknown, name: string): Callback {
    if (typeof value !== "function") throw wrongType(name, "a function", value);
    return value as Callback;
}

export const progress: Codec<undefined> = {
    size: PROGRESS.size,
    read: () => undefined,
    write(at, value, name, scope) {
        scope.progress = requireFunction(value, name);
        setUint32(at + PROGRESS.report, wasm.host_progress());
    },
};

export const clock: Codec<undefined> = {
    size: CLOCK.size,
    read: () => undefined,
    write(at, value, name, scope) {
        scope.clock = requireFunction(value, name);
        setUint32(at + CLOCK.now, wasm.host_clock());
    },
};

/** Writes a value over its defaults. */
export function place(codec: Codec<unknown>, at: number, value: unknown, name: string, scope: Scope): void {
    codec.prepare?.(at, value, name, scope);
    codec.write(at, value, name, scope);
}

/** The same in scratch memory, whose address it returns. */
export function put(codec: Codec<unknown>, value: unknown, name: string, scope: Scope): number {
    const at = allocate(codec.size);
    place(codec, at, value, name, scope);
    return at;
}

export function pointerTo<Got>(codec: Codec<Got>): Codec<Got | null> {
    return scalar(WORD, {
        lower: (value, name, scope) => (value === null ? 0 : put(codec, value, name, scope)),
        lift: (raw, scope) => (raw === 0 ? null : codec.read(raw, scope)),
    });
}
