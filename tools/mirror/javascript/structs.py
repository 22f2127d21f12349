"""Each struct as TypeScript interfaces, and as a codec."""
from dataclasses import dataclass
from typing import Iterator

from ..lengths import Length, count_of, required_lengths
from ..model import Struct, Variable
from ..roles import Role, Use, describing, field_uses
from .layout import Layout
from .names import block, camel, documentation, pascal
from .values import BY_HAND, Value, Values


# Counts that an array of another name gives.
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

    def length(self, use: Use) -> Length | None:
        """None for an array that always fills its room."""
        if count := count_of(self.uses, use):
            return Length((count.name,))
        return None if use.variable.length else dict(required_lengths(self.values.api, self.struct))[use.name]

    def formula(self, length: Length) -> str:
        units = " * ".join(f"getUint32(at + {self.offsets[name]})" for name in length.counts)
        if length.sizes:
            units = f"(list.sum(at + {self.offsets[length.sizes]}, {units}) ?? 3 * {units})"
        return f"{length.each} * {units}" if length.each > 1 else units

    def sets_count(self, array: Variable, length: Length) -> bool:
        """Giving an array sets its count, unless that belongs to another array."""
        owners = [use.subject for use in self.uses if use.name in length.counts]
        return len(owners) == 1 and (owners[0] is None or owners[0] is array)

    def array_member(self, use: Use) -> Member:
        array, length = use.variable, self.length(use)
        base = array.type.base
        value = NODES if base == "nfk_brain_line" else self.values.list_of(base, "null handles" in array.comment)
        settings = [f"length: (at) => {self.formula(length) if length else array.length}"]
        if length and self.sets_count(array, length):
            items_each = length.each * (3 if length.sizes else 1)
            settings += [f"countOffset: {self.offsets[length.counts[0]]}", f"itemsEach: {items_each}"]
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
            return self.array_member(use)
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
