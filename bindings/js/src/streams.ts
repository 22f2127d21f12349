// A WebAssembly file deflates a sixth smaller when its opcodes and each sort of operand stand in streams of their own.
// pack.js takes it apart so, and the package puts it together again. Both go through it with `Walk`.

/** Streams that were deflated together, with the length of each by its key. The bytes are in base64. */
interface Chunk {
    lengths: Record<number, number>;
    deflated: string;
}

export interface Packed {
    size: number;
    chunks: Chunk[];
}

/** Moves the file's next byte to or from a stream, and returns it. */
type Move = (stream: number) => number;

// Opcodes of the binary format. An operand's stream has the key of its opcode, but for those below.
const [BLOCK, IF, BR, BR_IF, BR_TABLE, CALL, CALL_INDIRECT] = [0x02, 0x04, 0x0c, 0x0d, 0x0e, 0x10, 0x11];
const [LOCAL_GET, LOCAL_SET, LOCAL_TEE, GLOBAL_GET, GLOBAL_SET] = [0x20, 0x21, 0x22, 0x23, 0x24];
const [FIRST_LOAD, LAST_LOAD, LAST_STORE] = [0x28, 0x35, 0x3e];
const [I32_CONST, I64_CONST, F32_CONST, F64_CONST, EXTENDED, SIMD] = [0x41, 0x42, 0x43, 0x44, 0xfc, 0xfd];
const EXTENDED_OPERANDS: Record<number, number | undefined> = {8: 2, 9: 1, 10: 2, 11: 1}; // of bulk memory
const CODE_SECTION = 10;

const [OPCODES, SIZES, LOCAL_TYPES, OTHER_SECTIONS] = [0x100, 0x101, 0x102, 0x103];
const CONSTANTS = 0x200; // plus the next opcode, which tells much of an i32's value
const ALIGNMENTS = 0x300; // plus the opcode, which all but decides it
const BASES = 0x400; // plus the next opcode

/** A local that is read before a constant or a load is most often a pointer, and those come again and again. */
function streamOfLocal(next: number): number {
    return next === I32_CONST || (next >= FIRST_LOAD && next <= LAST_LOAD) ? BASES + next : LOCAL_GET;
}

function hasOneNumber(opcode: number): boolean {
    const isBlock = opcode >= BLOCK && opcode <= IF;
    const isGlobal = opcode === GLOBAL_GET || opcode === GLOBAL_SET;
    return isBlock || isGlobal || opcode === BR || opcode === BR_IF || opcode === CALL || opcode === I64_CONST;
}

/** Goes through a file from its first byte to its last. */
export class Walk {
    #moved = 0;

    /** `nextOpcode` is called before a number is moved, and gives the opcode after that number. */
    constructor(private readonly move: Move, private readonly nextOpcode: (opcodes: number) => number) {}

    file(size: number): void {
        this.#bytes(OTHER_SECTIONS, 8);
        while (this.#moved < size) {
            const section = this.#byte(OTHER_SECTIONS);
            const length = this.#number(OTHER_SECTIONS);
            if (section !== CODE_SECTION) this.#bytes(OTHER_SECTIONS, length);
            else for (let left = this.#number(SIZES); left > 0; left--) this.#body();
        }
    }

    #body(): void {
        const end = this.#number(SIZES) + this.#moved;
        this.#numbers(LOCAL_TYPES, 2 * this.#number(LOCAL_TYPES)); // the count and type of each run of locals
        while (this.#moved < end) this.#operands(this.#byte(OPCODES));
    }

    #operands(opcode: number): void {
        if (opcode === LOCAL_GET) this.#number(streamOfLocal(this.nextOpcode(OPCODES)));
        else if (opcode === LOCAL_SET || opcode === LOCAL_TEE) this.#number(LOCAL_GET);
        else if (opcode === I32_CONST) this.#number(CONSTANTS + this.nextOpcode(OPCODES));
        else if (opcode >= FIRST_LOAD && opcode <= LAST_STORE) this.#address(opcode);
        else if (opcode === BR_TABLE) this.#numbers(opcode, this.#number(opcode) + 1);
        else if (opcode === CALL_INDIRECT) this.#numbers(opcode, 2);
        else if (opcode === F32_CONST) this.#bytes(opcode, 4);
        else if (opcode === F64_CONST) this.#bytes(opcode, 8);
        else if (opcode === EXTENDED) this.#numbers(opcode, EXTENDED_OPERANDS[this.#number(opcode)] ?? 0);
        else if (opcode === SIMD) this.#vectorOperands(this.#number(OPCODES));
        else if (hasOneNumber(opcode)) this.#number(opcode);
    }

    #vectorOperands(operation: number): void {
        const isIn = (first: number, last: number) => operation >= first && operation <= last;
        if (isIn(0, 11) || isIn(84, 93)) this.#address(SIMD); // loads and stores
        if (isIn(12, 13)) this.#bytes(SIMD, 16); // a constant, or a shuffle
        if (isIn(21, 34) || isIn(84, 91)) this.#byte(SIMD); // a lane
    }

    #address(opcode: number): void {
        this.#number(ALIGNMENTS + opcode);
        this.#number(opcode);
    }

    #byte(stream: number): number {
        this.#moved++;
        return this.move(stream);
    }

    #bytes(stream: number, count: number): void {
        for (let i = 0; i < count; i++) this.#byte(stream);
    }

    /** In LEB128: seven bits a byte, from the lowest. */
    #number(stream: number): number {
        let value = 0;
        for (let shift = 0; ; shift += 7) {
            const byte = this.#byte(stream);
            value |= (byte & 0x7f) << shift;
            if (byte < 0x80) return value;
        }
    }

    #numbers(stream: number, count: number): void {
        for (let i = 0; i < count; i++) this.#number(stream);
    }
}

async function inflate(text: string): Promise<Uint8Array> {
    const letters = atob(text);
    const deflated = new Uint8Array(letters.length);
    for (let i = 0; i < letters.length; i++) deflated[i] = letters.charCodeAt(i);
    const inflating = new Blob([deflated]).stream().pipeThrough(new DecompressionStream("deflate"));
    return new Uint8Array(await new Response(inflating).arrayBuffer());
}

export async function unpack({size, chunks}: Packed): Promise<Uint8Array<ArrayBuffer>> {
    const sources: {bytes: Uint8Array; at: number}[] = [];
    await Promise.all(chunks.map(async ({lengths, deflated}) => {
        const bytes = await inflate(deflated);
        let at = 0;
        for (const [key, length] of Object.entries(lengths)) {
            sources[Number(key)] = {bytes, at};
            at += length;
        }
    }));
    const file = new Uint8Array(size);
    let at = 0;
    const take = (key: number) => (file[at++] = sources[key].bytes[sources[key].at++]);
    new Walk(take, (key) => sources[key].bytes[sources[key].at]).file(size);
    return file;
}
