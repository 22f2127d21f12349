"""The generated half of the npm package: its types, codecs and classes, and what its WebAssembly exports."""
import json
import re
from pathlib import Path
from typing import Iterator

from ..model import Api, Constant, Enum, Function, each_of
from . import methods
from .layout import Layout
from .names import block, camel, documentation, has_words, home, is_flags, pascal, receiver, spelled, uncapitalised
from .structs import Record, handle_codec
from .values import BY_HAND, Values

OPENING = "// Written by tools/mirror from include/navfolk. Do not edit."
# Functions that bindings/js/src wraps itself, and the classes there that the generated ones extend.
WRAPPED = {"nfk_world_create", "nfk_world_events", "nfk_brain_set", "nfk_blob_get", "nfk_vehicle_get_wagons"}
BASES = {"World": "WorldBase", "BrainCalls": "BrainCallsBase", "BlobCalls": "BlobCallsBase", "Vehicle": "VehicleBase"}
BASES |= {"Query": "QueryBase"}
# Functions that a script has no use for: they serve threads, C's defaults and errors, or the wrapping.
HIDDEN = re.compile(r"nfk_(pool_\w+|\w+_init|\w+_error|(world|query|checkpoint)_destroy|symbol_text|node_type_find)")

TYPE_IMPORTS = """import type {Point, Points, Variable, Vec3} from "../codec.js";
import type {BrainNode} from "../brain.js";
import type {Columns} from "../list.js";"""
CODEC_IMPORTS = """import * as codec from "../codec.js";
import * as list from "../list.js";
import {allocate, getUint32, wasm} from "../memory.js";"""


def is_offered(function: Function) -> bool:
    names_a_word = function.result.is_text and function.name.endswith("_name") and len(function.parameters) == 1
    return not (names_a_word or function.name in WRAPPED or HIDDEN.fullmatch(function.name))


def constant(api: Api, item: Constant) -> list[str]:
    value = f"{item.value}n" if isinstance(item.value, int) and item.value > 2**53 else json.dumps(item.value)
    return [*documentation(api, item.remark or item.comment), f"export const {item.name[4:]} = {value};"]


class Package:
    def __init__(self, whole: Api) -> None:
        self.api = api = Api([header for header in whole.headers if header.library == "navfolk"])
        self.values, self.layout = Values(api), Layout(api)
        self.handles = [struct for struct in api.structs.values() if struct.is_handle]
        self.given, self.got = self.reach(is_given=True), self.reach(is_given=False)
        self.records = [
            Record(self.values, self.layout, struct)
            for struct in api.structs.values()
            if struct.name in self.given | self.got
        ]
        self.type_names = [self.values.enum_type(prefix) for prefix in self.values.words]
        self.type_names += [self.values.item(name).given for name in sorted(self.given)]
        self.type_names += [self.values.item(name).got for name in sorted(self.got)]

    def reach(self, is_given: bool) -> set[str]:
        """The structs that cross the API in one direction as plain objects."""
        functions = [each for each in self.exported() if not each.name.endswith("_init")]
        kinds = [each.type for function in functions for each in function.parameters]
        kinds = [kind for kind in kinds if is_given == (kind.const and kind.pointers == 1)]
        kinds += [] if is_given else [each.result for each in functions]
        found: set[str] = set()
        pending = [kind.base for kind in kinds]
        while pending:
            struct = self.api.structs.get(pending.pop())
            if struct and not (struct.is_handle or struct.name in BY_HAND or struct.name in found):
                found.add(struct.name)
                pending += [each.variable.type.base for each in Record(self.values, self.layout, struct).members]
        return found

    def imports_of(self, names: list[str], module: str) -> str:
        return f'import type {{{", ".join(names)}}} from "./{module}.js";'

    def constants(self) -> Iterator[str]:
        for item in each_of(Constant, *self.api.headers):
            yield from constant(self.api, item)
        for enum in each_of(Enum, *self.api.headers):
            if is_flags(enum):
                lines = []
                for each in enum.members:
                    name = camel(each.name.removeprefix(f"{enum.name}_").lower())
                    lines += [*documentation(self.api, each.remark), f"{name}: {each.value},"]
                yield from documentation(self.api, enum.comment)
                yield from block(f"export const {pascal(enum.name.lower())} =", lines, "} as const;")
            elif not has_words(enum):
                yield from (line for each in enum.members for line in constant(self.api, each))

    def words(self, prefix: str) -> dict[str, object]:
        return {each.name.removeprefix(f"{prefix}_").lower(): each.value for each in self.values.words[prefix]}

    def types(self) -> Iterator[str]:
        yield TYPE_IMPORTS
        yield self.imports_of([pascal(each.name) for each in self.handles], "classes")
        yield from self.constants()
        for prefix in self.values.words:
            yield f"export type {self.values.enum_type(prefix)} = {' | '.join(map(json.dumps, self.words(prefix)))};"
        yield f"/** By their codes in C. */\nexport const STATUSES = {json.dumps(list(self.words('NFK')))} as const;"
        for record in self.records:
            yield from record.interface(is_given=True) if record.struct.name in self.given else []
            yield from record.interface(is_given=False) if record.struct.name in self.got else []

    def codecs(self) -> Iterator[str]:
        yield CODEC_IMPORTS
        yield 'import {nodes} from "../brain.js";\nimport {array, field, record} from "../record.js";'
        yield self.imports_of([pascal(each.name) for each in self.handles], "classes")
        yield self.imports_of(self.type_names, "types")
        for prefix in self.values.words:
            name, codes = self.values.enum_type(prefix), json.dumps(self.words(prefix))
            yield f"export const {uncapitalised(name)}Word = codec.word<{name}>({codes});"
        yield from map(handle_codec, self.handles)
        for record in self.records:
            name = record.struct.name
            yield from record.codec(self.values.item(name).got if name in self.got else "never")

    def members(self) -> dict[str, list[str]]:
        """Of each class."""
        classes: dict[str, list[str]] = {}
        for function in filter(is_offered, self.api.functions.values()):
            classes.setdefault(home(self.api, function)[0], []).extend(methods.method(self.values, function))
            if for_one := methods.method_for_one(self.values, function):
                classes.setdefault(for_one[0], []).extend(for_one[1])
        for name in (pascal(each.name) for each in self.handles):
            classes[name].insert(0, f'get [Symbol.toStringTag](): "{name}" {{ return "{name}"; }}')
            classes[f"{name}Calls"] += [
                "/** The handle that has this id, such as one that the game has stored or sent. */",
                f'fromId(id: number): {name} {{ return this.scope.handleFromId("{name}", id) as {name}; }}',
            ]
        topics = [name for name in classes if name.endswith("Calls")]
        classes["World"][:0] = [f"readonly {receiver(name)} = new {name}(this.scope);" for name in topics]
        return classes

    def classes(self) -> Iterator[str]:
        handles = [pascal(each.name) for each in self.handles]
        yield f"{TYPE_IMPORTS}\n{CODEC_IMPORTS}"
        yield f'import {{type Answer, {", ".join(BASES.values())}}} from "../bases.js";'
        yield 'import {Bound, Handle, Owned} from "../scope.js";\nimport * as struct from "./codecs.js";'
        yield self.imports_of(self.type_names, "types")
        for name, members in self.members().items():
            base = "Handle" if name in handles else "Bound" if name.endswith("Calls") else "Owned"
            yield from block(f"export class {name} extends {BASES.get(name, base)}", members)
        yield f"/** @internal */\nexport const HANDLES = {{{', '.join(handles)}}};"

    def exported(self) -> list[Function]:
        return [each for each in self.api.functions.values() if not each.name.startswith("nfk_pool_")]

    def exports(self) -> Iterator[str]:
        lines = []
        for function in self.exported():
            parameters = [] if self.values.is_scalar(function.result) else ["result: number"]
            for each in function.parameters:
                kind = "bigint" if each.type.text == "uint64_t" else "number"
                parameters.append(f"{camel(each.name)}: {kind}")
            result = "bigint" if function.result.text == "uint64_t" else "number"
            lines.append(f"{function.name}({', '.join(parameters)}): {result};")
        yield from block("export interface Functions", lines)
        spellings = {each.name: spelled(self.api, each) for each in self.exported() if is_offered(each)}
        yield f"export const SPELLINGS: Record<string, string | undefined> = {json.dumps(spellings)};"
        for name in ("nfk_vec3", "nfk_value", "nfk_progress", "nfk_clock"):
            figures: dict[str, object] = {camel(key): at for key, at in self.layout.offsets[name].items()}
            figures["size"] = self.layout.sizes[name]
            if name.upper() in self.values.words:
                figures["types"] = self.words(name.upper())
            yield f"export const {name[4:].upper()} = {json.dumps(figures)};"


def write(api: Api, folder: Path) -> None:
    package = Package(api)
    sources = {
        "types.ts": package.types(),
        "codecs.ts": package.codecs(),
        "classes.ts": package.classes(),
        "functions.ts": package.exports(),
        "binary.d.ts": ['declare const packed: import("../streams.js").Packed;', "export default packed;"],
        "layout.c": ["#include <navfolk/navfolk.h>", "#include <stddef.h>", *package.layout.assertions()],
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, lines in sources.items():
        (folder / name).write_text("\n".join([OPENING, *lines, ""]))
    symbols = ["malloc", "free", *(function.name for function in package.exported())]
    (folder / "exports.json").write_text(json.dumps([f"_{name}" for name in symbols]))
