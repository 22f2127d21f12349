// The few methods that are not generated. The generated classes extend these.
import {type Brain, Outline} from "./brain.js";
import * as codec from "./codec.js";
import {advice} from "./errors.js";
import * as struct from "./generated/codecs.js";
import {type BrainLineInput, type Status, STATUSES, type VehiclePose, type WorldEvent} from "./generated/types.js";
import * as list from "./list.js";
import {allocate, getUint32, readText, setUint32, wasm} from "./memory.js";
import {Bound, failure, Handle, Owned, reword} from "./scope.js";

const MISSES = ["off_mesh", "unreachable", "out_of_budget", "not_found"] as const;
const NO_LINE = 2 ** 32 - 1;

/** What a query found, or why it found nothing. */
export type Answer<Found, FoundStatus extends Status = "ok"> =
    | ({status: FoundStatus} & Found)
    | {status: (typeof MISSES)[number]; reason: string};

export class WorldBase extends Bound {
    /** What happened in the last `step` or `advance`, in order of time. */
    events(): WorldEvent[] {
        return this.call((scope) => {
            const at = allocate(struct.events.size);
            wasm.nfk_world_events(at, scope.address);
            return struct.events.read(at, scope).items;
        });
    }

    /** Frees the world, with its queries and checkpoints. Calling it again does nothing. */
    destroy(): void {
        this.scope.destroy();
    }
}

export class QueryBase extends Owned {
    /** @internal */
    protected answer<Found, FoundStatus extends Status>(
        code: number,
        foundStatuses: FoundStatus[],
        read: () => Found,
    ): Answer<Found, FoundStatus> {
        const found = foundStatuses.find((each) => each === STATUSES[code]);
        if (found) return {status: found, ...read()};
        const reason = readText(wasm.nfk_query_error(this.address));
        const miss = MISSES.find((each) => each === STATUSES[code]);
        if (!miss) throw failure(code, reason);
        return {status: miss, reason: reword(reason)};
    }
}

export class BrainCallsBase extends Bound {
    /**
     * Defines a brain, or replaces one between steps. It is written as in a scene file, or as the lines that `get`
     * gives. A bad definition changes nothing.
     */
    set(name: string, brain: Brain | readonly BrainLineInput[]): void {
        this.call((scope) => {
            const outline = new Outline(struct.nodeType, scope);
            if (!Array.isArray(brain)) outline.addBrain(brain, "brain");
            const lines = Array.isArray(brain) ? brain : outline.lines;
            const {at, length} = list.of(struct.brainLine).put(lines, "brain", scope);
            const faultAt = allocate(struct.brainFault.size);
            setUint32(faultAt + struct.brainFault.members.line.offset, NO_LINE);
            const nameAt = codec.requiredText(name, "name");
            const code = wasm.nfk_brain_set(scope.address, nameAt, at, length, struct.brainLine.size, faultAt);
            if (code === 0) return;

            const {line, unknown, choices} = struct.brainFault.read(faultAt, scope);
            const place = line < length ? `${outline.paths.at(line) ?? `brain[${line}]`}: ` : "";
            const hint = unknown ? advice(unknown, choices.split("\n").slice(0, -1)) : "";
            throw failure(code, place + readText(wasm.nfk_world_error(scope.address)) + hint);
        });
    }
}

export class BlobCallsBase extends Bound {
    /** A copy of the bytes under a tag, or null. */
    get(tag: string): Uint8Array | null {
        return this.call((scope) => {
            const sizeAt = allocate(codec.uint32.size);
            const at = wasm.nfk_blob_get(scope.address, codec.requiredText(tag, "tag"), sizeAt);
            return at === 0 ? null : list.uint8.read(at, getUint32(sizeAt), scope);
        });
    }
}

export abstract class VehicleBase extends Handle {
    /** The poses of a train's wagons, from the locomotive back. `smooth` gives poses to draw. */
    getWagons(smooth = false): list.Columns<VehiclePose> {
        return this.call((scope) => {
            const {vehicleInfo: info, vehiclePose: pose} = struct;
            const infoAt = allocate(info.size);
            scope.check(wasm.nfk_vehicle_get_info(scope.address, this.id, infoAt, info.size));
            const count = info.read(infoAt, scope).wagonCount;
            const at = allocate(count * pose.size);
            const isSmooth = codec.flag.lower(smooth, "smooth", scope);
            scope.check(wasm.nfk_vehicle_get_wagons(scope.address, this.id, isSmooth, at, count, pose.size));
            return list.columns(pose).read(at, count, scope);
        });
    }
}
