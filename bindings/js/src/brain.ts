// Brains as plain objects, which are written as in a scene file, and flattened into the lines that the library takes.
import {type Codec, requiredText} from "./codec.js";
import {requireArray, requireKeys, wrongType} from "./errors.js";
import {type BrainLineInput, MAX_BRAIN_LINES, type NodeType} from "./generated/types.js";
import {type List, of} from "./list.js";
import {allocate, wasm} from "./memory.js";
import type {Scope} from "./scope.js";

type Argument = number | boolean | string;

/** A name, or an object of one key: the name, with its children, its first parameter, or parameters and `do`. */
export type BrainNode = string | {readonly [name: string]: NodeBody | undefined};
type NodeBody = Argument | null | BrainNode | readonly BrainNode[];

export interface BrainState {
    /** The tree that runs in this state. */
    readonly do?: BrainNode;
    /** The first whose condition holds is taken. */
    readonly transitions?: readonly {readonly to: string; readonly when: BrainNode}[];
    /** Which of its `states` an agent enters first. */
    readonly start?: string;
    readonly states?: Readonly<Record<string, BrainState>>;
}

export interface Subtree {
    /** Names, or names with defaults such as `{seconds: 3}`. */
    readonly parameters?: readonly (string | Readonly<Record<string, Argument | undefined>>)[];
    readonly do: BrainNode;
}

/** A first value, or a type. */
type Variables = Readonly<Record<string, number | boolean | "number" | "flag" | "point" | "agent">>;

export interface Brain extends BrainState {
    readonly start: string;
    readonly states: Readonly<Record<string, BrainState>>;
    readonly variables?: Variables;
    /** Variables that the members of a squad share. */
    readonly shared?: Variables;
    readonly subtrees?: Readonly<Record<string, Subtree>>;
}

type Fields = Record<string, unknown>;

const STATE_KEYS = ["do", "transitions", "start", "states"];
const BRAIN_KEYS = [...STATE_KEYS, "variables", "shared", "subtrees"];

function isObject(value: unknown): value is Fields {
    return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** In the order of their keys, as a scene's are read, so that both give the same brain. */
function entries(value: unknown, path: string): [string, unknown][] {
    if (value === undefined) return [];
    if (!isObject(value)) throw wrongType(path, "a plain object", value);
    return Object.entries(value).filter(([, each]) => each !== undefined).sort(([a], [b]) => (a < b ? -1 : 1));
}

function requireName(value: unknown, path: string): string {
    if (typeof value !== "string") throw wrongType(path, "a name", value);
    return value;
}

export class Outline {
    readonly lines: BrainLineInput[] = [];
    /** Where each line came from, for messages. */
    readonly paths: string[] = [];
    #subtrees: string[] = [];
    #values: string[] = []; // the names of the variables, and of the present subtree's parameters
    readonly #nodeType: Codec<NodeType>;
    readonly #scope: Scope;

    constructor(nodeType: Codec<NodeType>, scope: Scope) {
        this.#nodeType = nodeType;
        this.#scope = scope;
    }

    #add(line: BrainLineInput, path: string): void {
        if (this.lines.length === MAX_BRAIN_LINES) {
            throw new RangeError(`a brain may have ${MAX_BRAIN_LINES} states, transitions, nodes and parameters`);
        }
        this.lines.push(line);
        this.paths.push(path);
    }

    #findType(name: string): NodeType | null {
        const at = allocate(this.#nodeType.size);
        const isKnown = wasm.nfk_node_type_find(requiredText(name, "a node's name"), at, this.#nodeType.size);
        return isKnown ? this.#nodeType.read(at, this.#scope) : null;
    }

    #namesNode(name: string): boolean {
        return this.#subtrees.includes(name) || this.#findType(name) !== null;
    }

    /** Under a node that takes children and needs no parameter, the body is a child unless it can be a parameter. */
    #isOnlyChild(name: string, body: unknown): boolean {
        const type = this.#subtrees.includes(name) ? null : this.#findType(name);
        if (!type || type.maxChildren === 0 || type.needsParameter || (isObject(body) && "do" in body)) return false;
        if (type.parameters === "") return true;
        if (typeof body === "string") return this.#namesNode(body) && !this.#values.includes(body);
        const keys = isObject(body) ? Object.keys(body) : [];
        return keys.length === 1 && this.#namesNode(keys[0]) && !type.parameters.split("\n").includes(keys[0]);
    }

    #addParameter(name: string | null, value: unknown, path: string): void {
        if (typeof value === "string") return this.#add({type: "parameter", name, word: value}, path);
        if (typeof value !== "number" && typeof value !== "boolean") {
            throw wrongType(path, "a number or a word (a point goes in a variable)", value);
        }
        this.#add({type: "parameter", name, number: Number(value)}, path);
    }

    #addChildren(children: unknown, path: string, depth: number): void {
        if (!Array.isArray(children)) return this.addNode(children, path, depth);
        children.forEach((child, i) => this.addNode(child, `${path}[${i}]`, depth));
    }

    addNode(node: unknown, parentPath: string, depth = 0): void {
        if (typeof node === "string") return this.#add({type: "node", name: node, depth}, parentPath);
        const pairs = isObject(node) ? entries(node, parentPath) : [];
        if (pairs.length !== 1) throw wrongType(parentPath, "a node: a name, or an object of one key", node);
        const [name, body] = pairs[0];
        const path = `${parentPath}.${name}`;
        this.#add({type: "node", name, depth}, path);
        if (body === null) return;
        if (Array.isArray(body) || this.#isOnlyChild(name, body)) return this.#addChildren(body, path, depth + 1);
        if (!isObject(body)) return this.#addParameter(null, body, path);
        for (const [key, value] of entries(body, path)) {
            if (key !== "do") this.#addParameter(key === "first" ? null : key, value, `${path}.${key}`);
        }
        if (body.do !== undefined) this.#addChildren(body.do, `${path}.do`, depth + 1);
    }

    #addVariables(type: "variable" | "shared", variables: unknown, path: string): void {
        for (const [name, value] of entries(variables, path)) {
            const place = `${path}.${name}`;
            if (typeof value === "number") this.#add({type, name, word: "number", number: value}, place);
            else if (typeof value === "boolean") this.#add({type, name, word: "flag", number: Number(value)}, place);
            else this.#add({type, name, word: requireName(value, place)}, place);
            this.#values.push(name);
        }
    }

    #addSubtree(name: string, value: unknown, path: string): void {
        const subtree = requireKeys(value, ["parameters", "do"], path);
        const variables = [...this.#values];
        this.#add({type: "subtree", name}, path);
        requireArray(subtree.parameters ?? [], `${path}.parameters`).forEach((parameter, i) => {
            const place = `${path}.parameters[${i}]`;
            const pairs = isObject(parameter) ? entries(parameter, place) : [];
            const [key, word] = pairs.length === 1 ? pairs[0] : [null, requireName(parameter, place)];
            this.#addParameter(key, word, place);
            this.#values.push(key ?? word);
        });
        this.addNode(subtree.do, `${path}.do`);
        this.#values = variables;
    }

    #addBehaviour(state: Fields, path: string): void {
        if (state.do !== undefined) this.addNode(state.do, `${path}.do`);
        requireArray(state.transitions ?? [], `${path}.transitions`).forEach((value, i) => {
            const place = `${path}.transitions[${i}]`;
            const transition = requireKeys(value, ["to", "when"], place);
            this.#add({type: "go", name: requireName(transition.to, `${place}.to`)}, `${place}.to`);
            this.addNode(transition.when, `${place}.when`);
        });
    }

    #addStart(owner: Fields, path: string): void {
        this.#add({type: "start", name: requireName(owner.start, `${path}.start`)}, `${path}.start`);
    }

    #addStates(owner: Fields, ownerPath: string, parent: string | null): void {
        for (const [name, value] of entries(owner.states, `${ownerPath}.states`)) {
            const path = `${ownerPath}.states.${name}`;
            const state = requireKeys(value, STATE_KEYS, path);
            this.#add({type: parent === null ? "state" : "substate", name, word: parent}, path);
            this.#addBehaviour(state, path);
            if (state.start === undefined && state.states === undefined) continue;
            this.#addStart(state, path);
            this.#addStates(state, path, name);
        }
    }

    addBrain(value: unknown, path: string): void {
        const brain = requireKeys(value, BRAIN_KEYS, path);
        this.#subtrees = entries(brain.subtrees, `${path}.subtrees`).map(([name]) => name);
        this.#addStart(brain, path);
        this.#addVariables("variable", brain.variables, `${path}.variables`);
        this.#addVariables("shared", brain.shared, `${path}.shared`);
        this.#addBehaviour(brain, path);
        for (const [name, subtree] of entries(brain.subtrees, `${path}.subtrees`)) {
            this.#addSubtree(name, subtree, `${path}.subtrees.${name}`);
        }
        this.#addStates(brain, path, null);
    }
}

/** The sources and measures of a pick. */
export function nodes(line: Codec<unknown>, nodeType: Codec<NodeType>): List<unknown> {
    const lines = of(line);
    return {
        ...lines,
        put(values, name, scope) {
            const outline = new Outline(nodeType, scope);
            requireArray(values, name).forEach((node, i) => outline.addNode(node, `${name}[${i}]`));
            return lines.put(outline.lines, name, scope);
        },
    };
}
