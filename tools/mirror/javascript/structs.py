"""Each struct as TypeScript interfaces, and as a codec."""
import re
from dataclasses import dataclass
from typing import Iterator

from ..model import Struct, Variable
from ..roles import Role, Use, describing, field_uses, is_grid
from .layout import Layout
from .names import block, camel, documentation, pascal
from .values import BY_HAND, Value, Values


@dataclass(frozen=True)
class Length:
    """How long an array is. In `formula`, {name} is a count, and [name] is the address of a field."""

    formula: str
    sets: str = ""  # the count that giving the array sets
    items_each: int = 1


# Of the arrays whose names do not tell.
LENGTHS = {
    "nfk_navmesh_def.indices": Length(
        "list.sum([polygon_sizes], {polygon_count}) ?? 3 * {polygon_count}", "polygon_count", 3
    ),
    "nfk_navmesh_def.polygon_sizes": Length("{polygon_count}", "polygon_count"),
    "nfk_navmesh_def.detail": Length("3 * (list.sum([detail_sizes], {polygon_count}) ?? 0)"),
    "nfk_navmesh_def.detail_sizes": Length("{polygon_count}"),
    "nfk_part_def.indices": Length("3 * {triangle_count}", "triangle_count", 3),
    "nfk_vehicle_def.wagon_lengths": Length("{wagon_count}", "wagon_count"),
    "nfk_vehicle_def.waits": Length("{point_count}"),
    "nfk_vehicle_def.wait_until": Length("{point_count}"),
    "nfk_path.links": Length("{point_count}"),
    "nfk_polygons.corner_neighbours": Length("{corner_count}"),
    "nfk_polygons.polygon_sizes": Length("{polygon_count}"),
    "nfk_polygons.polygon_terrains": Length("{polygon_count}"),
    "nfk_boundary.edge_starts": Length("{edge_count}"),
    "nfk_boundary.edge_ends": Length("{edge_count}"),
}
IMPLIED_COUNTS = {"nfk_navmesh_def.polygon_count", "nfk_part_def.triangle_count"}
# A brain's lines, written as in a scene.
NODES = Value("nodes(struct.brainLine, struct.nodeType)", "readonly BrainNode[]", "never")


@dataclass
class Member:
    variable: Variable
    value: Value
    source: str


class Record:
    """A struct as a plain object, which has no sizes, strides or counts of arrays."""

    def __init__(self, values: Values, layout: Layout, struct: Struct) -> None:
        self.values, self.struct = values, struct
        self.uses = field_uses(values.api, struct)
        self.size, self.offsets = layout.sizes[struct.name], layout.offsets[struct.name]
        self.members = [self.member(use) for use in self.uses if self.is_shown(use)]

    def is_shown(self, use: Use) -> bool:
        inner = self.values.api.structs.get(use.variable.type.base)
        if inner and inner.name not in BY_HAND and any(each.type.base == "callback" for each in inner.fields):
            return False  # an allocator or a job system
        is_implied = f"{self.struct.name}.{use.name}" in IMPLIED_COUNTS
        return not is_implied and use.role not in (Role.COUNT, Role.SIZE)

    def length(self, array: Variable) -> Length:
        if length := LENGTHS.get(f"{self.struct.name}.{array.name}"):
            return length
        if count := describing(self.uses, Role.COUNT, array):
            return Length(f"{{{count.name}}}", count.name)
        if array.length or is_grid(self.uses):
            return Length(str(array.length or "{columns} * {rows}"))
        raise SystemExit(f"{self.struct.name}: nothing says how long `{array.name}` is; see {__file__}")

    def array_member(self, array: Variable) -> Member:
        base, length = array.type.base, self.length(array)
        value = NODES if base == "nfk_brain_line" else self.values.list_of(base, "null handles" in array.comment)
        formula = re.sub(r"\[(\w+)\]", lambda name: f"at + {self.offsets[name[1]]}", length.formula)
        formula = re.sub(r"\{(\w+)\}", lambda name: f"getUint32(at + {self.offsets[name[1]]})", formula)
        settings = [f"length: (at) => {formula}"]
        if length.sets:
            settings += [f"countOffset: {self.offsets[length.sets]}", f"itemsEach: {length.items_each}"]
        if stride := describing(self.uses, Role.SIZE, array):
            settings += [f"strideOffset: {self.offsets[stride.name]}"]
        if array.length:
            settings += [f"room: {array.length}"]
        return Member(array, value, f"array({self.offsets[array.name]}, {value.codec}, {{{', '.join(settings)}}})")

    def member(self, use: Use) -> Member:
        field = use.variable
        if field.length and field.type.base == "char":
            value = Value("codec.characters", "never", "string")
        elif use.role is Role.ARRAY or field.length:
            return self.array_member(field)
        else:
            value = self.values.of(self.struct.name, field)
        if use.role is Role.INPUT:
            value = Value(f"codec.pointerTo({value.codec})", value.given, f"{value.got} | null")
        return Member(field, value, f"field({self.offsets[field.name]}, {value.codec})")

    def interface(self, is_given: bool) -> list[str]:
        lines = []
        for member in self.members:
            kind = f"?: {member.value.given}" if is_given else f": {member.value.got}"
            if kind != ": undefined":
                lines += documentation(self.values.api, member.variable.comment)
                lines += [f"{camel(member.variable.name)}{kind};"]
        whole = self.values.item(self.struct.name)
        heading = f"export interface {whole.given if is_given else whole.got}"
        return documentation(self.values.api, self.struct.comment) + block(heading, lines)

    def initialiser(self) -> Iterator[str]:
        """The C call that fills in the defaults. Its other parameters are fields, such as a vehicle's type."""
        if not (function := self.values.api.initialiser(self.struct)):
            return
        known = {"world": "scope.address", "def": "at", "size": str(self.size)}
        arguments = [
            known.get(each.name) or f"getUint32(at + {self.offsets[each.name]})" for each in function.parameters
        ]
        if keys := [f'"{camel(each.name)}"' for each in function.parameters if each.name not in known]:
            yield f"defaultsDependOn: [{', '.join(keys)}],"
        yield f"initialise: (at, scope) => wasm.{function.name}({', '.join(arguments)}),"

    def codec(self, got: str) -> list[str]:
        members = block("members:", [f"{camel(each.variable.name)}: {each.source}," for each in self.members], "},")
        heading = f"export const {camel(self.struct.name)} = record<{got}>("
        lines = block(heading, [f"size: {self.size},", *self.initialiser(), *members], "});")
        return [line.replace("struct.", "") for line in lines]


def handle_codec(struct: Struct) -> str:
    name = pascal(struct.name)
    return f'export const {camel(struct.name)} = codec.handle<{name}>("{name}");'
