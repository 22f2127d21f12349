import {put} from "./codec.js";
import {NavfolkError} from "./errors.js";
import {HANDLES, World} from "./generated/classes.js";
import * as struct from "./generated/codecs.js";
import type {Status, WorldDef} from "./generated/types.js";
import {allocate, instantiate, wasm} from "./memory.js";
import {host, Scope} from "./scope.js";

export type {Answer} from "./bases.js";
export type {Brain, BrainNode, BrainState, Subtree} from "./brain.js";
export type {Point, Points, Variable, Vec3} from "./codec.js";
export type * from "./generated/classes.js";
export * from "./generated/types.js";
export type {Columns} from "./list.js";
export {NavfolkError};

let instantiated: Promise<void> | undefined;

/** Makes an empty world. The first call also compiles the WebAssembly. End the world with `destroy`. */
export async function createWorld(def: WorldDef = {}): Promise<World> {
    await (instantiated ??= instantiate(host));
    return new Scope(HANDLES).call((scope) => {
        const defAt = put(struct.worldDef, def, "def", scope);
        const errorAt = allocate(struct.error.size);
        scope.address = wasm.nfk_world_create(defAt, errorAt);
        if (scope.address === 0) {
            const {status, message} = struct.error.read(errorAt, scope);
            throw new NavfolkError(status as Exclude<Status, "ok">, message);
        }
        scope.isZUp = !struct.worldDef.read(defAt, scope).axes.startsWith("y_up");
        return new World(scope);
    });
}
