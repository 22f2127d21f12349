"""A plain struct is used as it is. Any other becomes a class, with the native struct inside it."""
from typing import Iterator

from ..lengths import count_of, is_taken, required_lengths
from ..model import Struct
from ..roles import Role, Use, describing, field_uses
from .names import Names, block, camel, pascal, summary

LAYOUT = "[StructLayout(LayoutKind.Sequential)]"


def native_fields(names: Names, struct: Struct, commented: bool) -> Iterator[list[str]]:
    for each in struct.fields:
        kind, name = names.native_of(struct.name, each), pascal(each.name)
        length = each.length
        if length and each.type.base == "nfk_vec3":
            kind, length = "double", 3 * length  # a fixed buffer can hold only numbers
        line = f"public fixed {kind} {name}[{length}];" if length else f"public {kind} {name};"
        yield [*summary(each.comment if commented else ""), line]


def handle_members(name: str) -> list[list[str]]:
    return [
        ["public bool IsNull => Id == 0;"],
        [f"public bool Equals({name} other) => Id == other.Id;"],
        [f"public override bool Equals(object other) => other is {name} && Equals(({name})other);"],
        ["public override int GetHashCode() => (int)Id;"],
        [f'public override string ToString() => "{name} " + Id;'],
        [f"public static bool operator ==({name} a, {name} b) => a.Id == b.Id;"],
        [f"public static bool operator !=({name} a, {name} b) => a.Id != b.Id;"],
    ]


def managed_type(names: Names, struct: Struct, use: Use) -> str:
    variable, item = use.variable, names.item(use.variable.type)
    if item == "string" and use.role is not Role.ARRAY:
        return item
    if use.role is Role.ARRAY or variable.length:
        return f"{item}[]"
    return item if names.has_twin(variable.type.base) else names.native_of(struct.name, variable)


def to_native(names: Names, use: Use) -> str:
    kind, name = use.variable.type, pascal(use.name)
    if use.role is Role.SIZE:
        return f"(uint)sizeof({names.native(use.subject.type)[:-1] if use.subject else 'Native'})"
    if use.role is Role.COUNT and use.subject:
        return f"NfkMarshal.Length({pascal(use.subject.name)})"
    if use.role is Role.TEXT:
        return f"pins.Text({name})"
    if use.role is Role.ARRAY:
        return names.pinned_array(kind, name)
    if use.role is Role.INPUT:
        return f"{name} == null ? null : {names.pinned_array(kind, f'new[] {{ {name} }}')}"
    return f"({name} ?? new {names.item(kind)}()).ToNative(pins)" if names.has_twin(kind.base) else name


def length_checks(names: Names, struct: Struct) -> Iterator[list[str]]:
    for array, length in required_lengths(names.api, struct):
        name, units = pascal(array), "(ulong)" + " * ".join(f"native.{pascal(each)}" for each in length.counts)
        units = f"NfkMarshal.Total({pascal(length.sizes)}, {units})" if length.sizes else units
        least = f"{length.each} * {units}" if length.each > 1 else units
        yield [f"if ({name} != null) NfkMarshal.RequireLength({name}.Length, {least}, nameof({name}));"]


def writing(names: Names, struct: Struct, uses: list[Use]) -> Iterator[list[str]]:
    yield ["var native = new Native();"]
    for use in uses:
        name, length = pascal(use.name), use.variable.length
        if not length:
            yield [f"native.{name} = {to_native(names, use)};"]
        elif use.variable.type.base != "char":
            if not describing(uses, Role.COUNT, use.variable):
                yield [f"if ({name} != null) NfkMarshal.RequireLength({name}.Length, {length}, nameof({name}));"]
            yield [
                f"for (int i = 0; i < {length} && i < NfkMarshal.Length({name}); i++)",
                f"    (({names.item(use.variable.type)}*)native.{name})[i] = {name}[i];",
            ]
    yield from length_checks(names, struct)
    yield ["return native;"]


def reading(names: Names, uses: list[Use]) -> Iterator[list[str]]:
    for use in uses:
        kind, name = use.variable.type, pascal(use.name)
        item, count = names.item(kind), count_of(uses, use)
        length = f"native->{pascal(count.name)}" if count else use.variable.length
        if item == "string" and use.role is not Role.ARRAY:
            yield [f"{name} = NfkMarshal.Text(native->{name});"]
        elif length and kind.base not in ("char", "void") and not names.has_twin(kind.base):
            stride = describing(uses, Role.SIZE, use.variable)
            step = f"native->{pascal(stride.name)}" if stride else f"sizeof({item})"
            yield [f"{name} = NfkMarshal.Copy<{item}>(native->{name}, {length}, {step});"]
        elif use.role in (Role.VALUE, Role.ADDRESS):
            value = f"{item}.FromNative(&native->{name})" if names.has_twin(kind.base) else f"native->{name}"
            yield [f"{name} = {value};"]


def constructor(names: Names, struct: Struct) -> list[str]:
    name, initialiser = pascal(struct.name), names.api.initialiser(struct)
    if not initialiser:
        return [f"public {name}() {{ }}"]
    given = {"world": "call.Handle", "def": "&native", "size": "(uint)sizeof(Native)"}
    asked = [each for each in initialiser.parameters if each.name not in ("def", "size")]
    kinds = [names.enum_of(initialiser.name, each) or names.managed(each.type.base) for each in asked]
    parameters = ", ".join(f"{kind} {camel(each.name)}" for kind, each in zip(kinds, asked))
    arguments = ", ".join(given.get(each.name, camel(each.name)) for each in initialiser.parameters)
    call = f"NfkNative.{initialiser.name}({arguments});"
    if "call.Handle" in arguments:
        call = f"using (NfkCall call = NfkMarshal.Given(world, nameof(world)).Enter()) {call}"
    body = [*names.loading(initialiser), "Native native;", call, "Read(&native);"]
    return summary("The defaults.") + block(f"public {name}({parameters})", [body])


def twin_members(names: Names, struct: Struct) -> Iterator[list[str]]:
    name, uses = pascal(struct.name), field_uses(names.api, struct)
    for use in [use for use in uses if use.role not in (Role.COUNT, Role.SIZE)]:
        yield [*summary(use.variable.comment), f"public {managed_type(names, struct, use)} {pascal(use.name)};"]
    yield constructor(names, struct)
    yield [LAYOUT, *block("public struct Native", list(native_fields(names, struct, commented=False)))]
    yield [f"{name}(Native* native) {{ Read(native); }}"]
    yield [f"internal static {name} FromNative(Native* native) => new {name}(native);"]
    yield block("void Read(Native* native)", list(reading(names, uses)))
    if is_taken(names.api, struct):
        yield block("internal Native ToNative(NfkPins pins)", list(writing(names, struct, uses)))
        pinning = "(Native*)pins.Pin(NfkMarshal.Each(items, item => item.ToNative(pins)));"
        yield [f"internal static Native* Pin({name}[] items, NfkPins pins) =>", f"    {pinning}"]


def declarations(names: Names, struct: Struct) -> Iterator[list[str]]:
    name = pascal(struct.name)
    if names.has_twin(struct.name):
        yield summary(struct.comment) + block(f"public sealed unsafe class {name}", list(twin_members(names, struct)))
        return
    members = list(native_fields(names, struct, commented=True)) + (handle_members(name) if struct.is_handle else [])
    heading = f"public partial struct {name}" + (f" : IEquatable<{name}>" if struct.is_handle else "")
    yield [*summary(struct.comment), LAYOUT, *block(heading, members)]
