// What a world keeps on the JavaScript side, and the objects that are bound to it.
import {NavfolkError, wrongType} from "./errors.js";
import {SPELLINGS} from "./generated/functions.js";
import {type Status, STATUSES} from "./generated/types.js";
import {type Host, readText, releaseScratch, wasm} from "./memory.js";

/** Memory of a query or a checkpoint. Its address is 0 once it is freed. */
interface Resource {
    address: number;
    destroy(address: number): unknown;
}

type HandleClasses = Record<string, new (scope: Scope, id: number) => Handle>;

/** The scope of the call that is running. */
let active: Scope | null = null;

const collector = new FinalizationRegistry<() => void>((cleanUp) => cleanUp());

/** Words a message of the C library for JavaScript. */
export function reword(message: string): string {
    return message.replace(/nfk_\w+/g, (name) => SPELLINGS[name] ?? name);
}

export function failure(code: number, message: string): NavfolkError {
    return new NavfolkError(STATUSES[code] as Exclude<Status, "ok">, reword(message));
}

export class Scope {
    /** Of the nfk_world. */
    address = 0;
    isZUp = false;
    progress: ((done: number) => unknown) | null = null;
    clock: (() => number) | null = null;

    #isDestroyed = false;
    #callbackErrors: unknown[] = [];
    readonly #classes: HandleClasses;
    readonly #handles: Record<string, Map<number, WeakRef<Handle>> | undefined> = {};
    readonly #resources = new Set<Resource>();

    constructor(classes: HandleClasses) {
        this.#classes = classes;
    }

    call<Result>(body: (scope: Scope) => Result): Result {
        if (active) throw new NavfolkError("blocked", "navfolk cannot be called from inside one of its own calls");
        if (this.#isDestroyed) throw new NavfolkError("stale", "the world has been destroyed");
        active = this; // eslint-disable-line @typescript-eslint/no-this-alias -- the host's callbacks need it
        try {
            const result = body(this);
            if (this.#callbackErrors.length > 0) throw this.#callbackErrors[0];
            return result;
        } finally {
            active = this.progress = null;
            this.#callbackErrors.length = 0;
            releaseScratch();
        }
    }

    /** An exception must not unwind through C, so what a callback throws waits until the call has ended. */
    shielded(callback: () => unknown): number {
        try {
            return Number(callback());
        } catch (error) {
            this.#callbackErrors.push(error);
            return 0;
        }
    }

    check(code: number): void {
        if (code !== 0) throw failure(code, readText(wasm.nfk_world_error(this.address)));
    }

    /** An id has one object for as long as the program keeps it, so handles compare with `===`. */
    handle(kind: string, id: number): Handle {
        const known = (this.#handles[kind] ??= new Map<number, WeakRef<Handle>>());
        return known.get(id)?.deref() ?? this.#makeHandle(known, kind, id);
    }

    #makeHandle(known: Map<number, WeakRef<Handle>>, kind: string, id: number): Handle {
        const handle = new this.#classes[kind](this, id);
        known.set(id, new WeakRef(handle));
        collector.register(handle, () => known.get(id)?.deref() ?? known.delete(id));
        return handle;
    }

    handleFromId(kind: string, id: unknown): Handle {
        if (typeof id !== "number" || id !== id >>> 0 || id === 0) throw wrongType("id", "the id of a handle", id);
        return this.handle(kind, id);
    }

    adopt(owner: object, resource: Resource): void {
        this.#resources.add(resource);
        collector.register(owner, () => this.#free(resource));
    }

    #free(resource: Resource): void {
        if (this.#resources.delete(resource)) resource.destroy(resource.address);
        resource.address = 0;
    }

    release(resource: Resource): void {
        if (resource.address !== 0) this.call(() => this.#free(resource));
    }

    destroy(): void {
        if (this.#isDestroyed) return;
        this.call(() => {
            for (const resource of this.#resources) this.#free(resource);
            wasm.nfk_world_destroy(this.address);
            this.#isDestroyed = true;
        });
    }
}

export const host: Host = {
    report: (_, done) => active?.shielded(() => active?.progress?.(done)),
    now: () => active?.shielded(() => active?.clock?.()) ?? 0,
};

/** Anything whose methods call into one world. */
export class Bound {
    readonly #scope: Scope;

    /** @internal */
    constructor(scope: Scope) {
        this.#scope = scope;
    }

    /** @internal */
    get scope(): Scope {
        return this.#scope;
    }

    /** @internal */
    protected call<Result>(body: (scope: Scope) => Result): Result {
        return this.#scope.call(body);
    }
}

/** Names something in a world. Once that is destroyed, its methods throw with the status "stale". */
export abstract class Handle extends Bound {
    /** The same in a replay, and after saving and loading. */
    readonly id: number;

    /** @internal */
    constructor(scope: Scope, id: number) {
        super(scope);
        this.id = id;
        Object.freeze(this);
    }

    abstract get [Symbol.toStringTag](): string;
}

/** It is freed with its world, or sooner if the program drops it. */
export class Owned extends Bound {
    readonly #resource: Resource;

    /** @internal */
    constructor(scope: Scope, address: number, destroy: Resource["destroy"]) {
        super(scope);
        this.#resource = {address, destroy};
        scope.adopt(this, this.#resource);
    }

    /** @internal */
    protected get address(): number {
        if (this.#resource.address === 0) throw new NavfolkError("stale", "this object has been destroyed");
        return this.#resource.address;
    }

    /** Frees its memory now, without waiting for the garbage collector. */
    destroy(): void {
        this.scope.release(this.#resource);
    }
}
