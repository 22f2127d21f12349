import type {Status} from "./generated/types.js";

/** A call that navfolk refused. The world is still usable. An argument of the wrong type gives a TypeError instead. */
export class NavfolkError extends Error {
    override readonly name = "NavfolkError";

    constructor(readonly status: Exclude<Status, "ok">, message: string) {
        super(message);
    }
}

function describe(value: unknown): string {
    if (typeof value === "string") return JSON.stringify(value.slice(0, 60));
    if (typeof value === "function") return "a function";
    if (Array.isArray(value)) return `an array of ${value.length}`;
    if (typeof value !== "object" || value === null) return String(value);
    const kind = Object.prototype.toString.call(value).slice("[object ".length, -1);
    return `${/^[AEIO]/.test(kind) ? "an" : "a"} ${kind === "Object" ? "object" : kind}`;
}

export function wrongType(name: string, wanted: string, value: unknown): TypeError {
    return new TypeError(`${name} must be ${wanted}, not ${describe(value)}`);
}

/** Levenshtein's distance. */
function editDistance(a: string, b: string): number {
    let row = Array.from({length: b.length + 1}, (_, j) => j);
    for (let i = 0; i < a.length; i++) {
        const next = [i + 1];
        for (let j = 0; j < b.length; j++) {
            next.push(Math.min(next[j] + 1, row[j + 1] + 1, row[j] + (a[i] === b[j] ? 0 : 1)));
        }
        row = next;
    }
    return row[b.length];
}

/** The end of a message about a word that is not known: the nearest choice, or else all of them. */
export function advice(unknown: string, choices: readonly string[]): string {
    if (choices.length === 0) return "";
    const longer = choices.find((choice) => unknown.length > 2 && choice.startsWith(unknown));
    if (longer) return `; did you mean "${longer}"?`;
    const distances = choices.map((choice) => editDistance(unknown.toLowerCase(), choice.toLowerCase()));
    const least = Math.min(...distances);
    if (least <= Math.max(2, unknown.length / 3)) return `; did you mean "${choices[distances.indexOf(least)]}"?`;
    return `; the choices are ${choices.join(", ")}`;
}

/** Checks that a value is an object with no keys but these. */
export function requireKeys(value: unknown, keys: readonly string[], name: string): Record<string, unknown> {
    if (Object.prototype.toString.call(value) !== "[object Object]") throw wrongType(name, "a plain object", value);
    const record = value as Record<string, unknown>;
    const unknown = Object.keys(record).find((key) => !keys.includes(key));
    if (unknown !== undefined) throw new TypeError(`${name} has an unknown key "${unknown}"${advice(unknown, keys)}`);
    return record;
}

export function requireArray(value: unknown, name: string): readonly unknown[] {
    if (!Array.isArray(value)) throw wrongType(name, "an array", value);
    return value;
}
