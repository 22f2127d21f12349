// Codecs for structs, which are plain objects in JavaScript.
import type {Codec} from "./codec.js";
import {requireKeys} from "./errors.js";
import {type List, requireLength} from "./list.js";
import {bytes, getUint32, setUint32} from "./memory.js";
import type {Scope} from "./scope.js";

/** A field. Its functions take the address of the whole struct. */
interface Member {
    readonly offset: number;
    readonly codec?: Codec<unknown>;
    read(at: number, scope: Scope): unknown;
    /** Returns a check to make once all the fields are written, if there is one. */
    write(at: number, value: unknown, name: string, scope: Scope): (() => void) | undefined;
}

interface Shape {
    size: number;
    members: Record<string, Member>;
    initialise?: (at: number, scope: Scope) => unknown;
    /** The fields that `initialise` reads. */
    defaultsDependOn?: string[];
}

interface ArrayShape {
    /** How many items the struct's other fields say that it has. */
    length(at: number): number;
    countOffset?: number;
    itemsEach?: number;
    strideOffset?: number;
    /** For how many items the struct itself has room. Without this, it has a pointer to them. */
    room?: number;
}

export type RecordCodec<Got> = Codec<Got> & Pick<Shape, "members">;

export function field(offset: number, codec: Codec<unknown>): Member {
    return {
        offset,
        codec,
        read: (at, scope) => codec.read(at + offset, scope),
        write: (at, value, name, scope) => void codec.write(at + offset, value, name, scope),
    };
}

export function array(offset: number, list: List<unknown>, shape: ArrayShape): Member {
    const {countOffset, itemsEach = 1, strideOffset, room} = shape;
    return {
        offset,
        read(at, scope) {
            const items = room ? at + offset : getUint32(at + offset);
            return list.read(items, items === 0 ? 0 : shape.length(at), scope);
        },
        write(at, value, name, scope) {
            const {at: items, length} = list.put(value, name, scope);
            if (room && length > room) throw new RangeError(`${name} may have ${room} items, but has ${length}`);
            if (room) bytes.copyWithin(at + offset, items, items + length * list.itemSize);
            else setUint32(at + offset, items);
            if (countOffset !== undefined) setUint32(at + countOffset, Math.ceil(length / itemsEach));
            if (strideOffset !== undefined) setUint32(at + strideOffset, list.itemSize);
            return length === 0 ? undefined : () => requireLength(length, shape.length(at), name);
        },
    };
}

export function record<Got>({size, members, initialise, defaultsDependOn = []}: Shape): RecordCodec<Got> {
    const keys = Object.keys(members);

    function writeFields(wanted: readonly string[], at: number, value: unknown, name: string, scope: Scope): void {
        const given = requireKeys(value, keys, name);
        const checks = wanted.map((key) => {
            const each = given[key];
            return each === undefined ? undefined : members[key].write(at, each, `${name}.${key}`, scope);
        });
        // Last to first, as an array's length may be the sum of a later array.
        for (const check of checks.reverse()) check?.();
    }

    return {
        size,
        members,
        read(at, scope) {
            const result: Record<string, unknown> = {};
            for (const key of keys) {
                const value = members[key].read(at, scope);
                if (value !== undefined) result[key] = value;
            }
            return result as Got;
        },
        prepare(at, value, name, scope) {
            if (defaultsDependOn.length > 0) writeFields(defaultsDependOn, at, value, name, scope);
            initialise?.(at, scope);
        },
        write: (at, value, name, scope) => writeFields(keys, at, value, name, scope),
    };
}
