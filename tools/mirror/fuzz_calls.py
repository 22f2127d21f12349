"""C for the API's fuzzer: a way to roll each struct and to make each call of the core. See tests/fuzz/dice.h."""
from typing import Iterator

from .model import Api, Function, Struct, Type, Variable, each_of
from .roles import Role, Use, describing, field_uses, parameter_uses

EXTENTS = ("_count", "columns", "rows")  # fields that size an array which has no count of its own


def roll(api: Api, variable: Variable) -> str:
    """An expression for one value, or for one item of an array."""
    kind = variable.type
    if kind.base == "char":
        return "roll_text(dice)"
    if variable.name.endswith(EXTENTS) or (kind.pointers and kind.base == "uint32_t"):
        return "roll_count(dice)"
    if kind.base in api.structs:
        return f"roll_{kind.base}(dice)"
    return "roll_number(dice)" if kind.base in ("double", "float") else f"({item_type(kind)})roll_integer(dice)"


def item_type(kind: Type) -> str:
    return {"void": "uint8_t", "char": "const char *"}.get(kind.base, kind.base)


def rolled_array(api: Api, variable: Variable, count: str) -> str:
    return f"ROLL_ARRAY({item_type(variable.type)}, {count or 'UNCOUNTED'}, {roll(api, variable)})"


def has_callbacks(api: Api, name: str) -> bool:
    return name in api.structs and any(each.type.base == "callback" for each in api.structs[name].fields)


def field_statements(api: Api, struct: Struct) -> Iterator[str]:
    uses = field_uses(api, struct)
    for use in uses:
        variable, target = use.variable, f"value.{use.name}"
        if use.role is Role.SIZE:
            yield f"{target} = " + (
                f"sizeof *value.{use.subject.name};" if use.subject else "roll_size(dice, sizeof value);"
            )
        elif use.role is Role.ARRAY:
            count = describing(uses, Role.COUNT, variable)
            if count:
                yield f"value.{count.name} = roll_count(dice);"
            yield f"{target} = {rolled_array(api, variable, f'value.{count.name}' if count else '')};"
        elif variable.length and variable.type.base != "char":
            count = describing(uses, Role.COUNT, variable)
            if count:
                yield f"value.{count.name} = rarely(dice) ? (uint32_t)roll_integer(dice) : roll_count(dice);"
            length = f"i < {variable.length}" + (f" && i < value.{count.name}" if count else "")
            yield f"for (uint32_t i = 0; {length}; i++) {target}[i] = {roll(api, variable)};"
        elif use.role in (Role.VALUE, Role.TEXT) and not variable.length and not has_callbacks(api, variable.type.base):
            is_needed = use.name in ("position", "point", "name") or use.name.endswith(EXTENTS) or len(uses) < 6
            yield f"if ({'!' if is_needed else ''}rarely(dice)) {target} = {roll(api, variable)};"


def struct_roller(api: Api, struct: Struct) -> Iterator[str]:
    yield f"static {struct.name} roll_{struct.name}(Dice *dice) {{"
    yield f"{struct.name} value = {{0}};"
    if struct.is_handle:
        yield f"value.id = roll_handle(dice, HANDLE_{struct.name});"
    else:
        if initialiser := api.initialiser(struct):
            given = {"world": "dice->world", "def": "&value", "size": "sizeof value"}
            arguments = [given.get(each.name, "roll_count(dice)") for each in initialiser.parameters]
            yield f"{initialiser.name}({', '.join(arguments)});"
        yield from field_statements(api, struct)
    yield "return value;\n}"


def argument(api: Api, use: Use, uses: list[Use]) -> str:
    variable, kind = use.variable, use.variable.type
    if use.role is Role.SIZE and use.subject:
        return f"sizeof *{use.subject.name}"
    if use.role is Role.OBJECT:
        return f"roll_{kind.base}(dice)"
    if use.role is Role.INPUT:
        return rolled_array(api, variable, "1")
    if use.role is Role.OUTPUT:
        return f"roll_block(dice, 1, sizeof *{use.name})"
    if use.role is Role.ARRAY:
        count = describing(uses, Role.COUNT, variable) or next((each for each in uses if each.name == "count"), None)
        length = f"{count.name} * {count.items_each}" if count else ""
        block = f"roll_block(dice, {length or 'UNCOUNTED'}, sizeof({item_type(kind)}))"
        return rolled_array(api, variable, length) if kind.const else block
    return "roll_count(dice)" if use.role is Role.COUNT else roll(api, variable)


def caller(api: Api, function: Function) -> Iterator[str]:
    uses = parameter_uses(api, function)
    yield f"static nfk_status call_{function.name}(Dice *dice) {{"
    for use in sorted(uses, key=lambda each: each.role is not Role.COUNT):
        yield f"{use.variable.type.text} {use.name} = {argument(api, use, uses)};"
    call = f"{function.name}({', '.join(use.name for use in uses)})"
    if function.result.base == "nfk_status":
        yield f"nfk_status outcome = {call};"
    else:
        yield f"read_text({call});" if function.result.is_text else f"{call};"
        yield "nfk_status outcome = NFK_OK;"
    for use in [use for use in uses if use.role is Role.OUTPUT]:
        base = use.variable.type.base
        if base in api.opaques:
            yield f"if (outcome == NFK_OK && {use.name}) keep_{base}(dice, *{use.name});"
        elif base in api.structs and api.structs[base].is_handle:
            yield f"if (outcome == NFK_OK && {use.name}) keep_handle(dice, HANDLE_{base}, {use.name}->id);"
    yield "return outcome;\n}"


def is_left_to_harness(api: Api, function: Function) -> bool:
    makes = function.result.base in api.opaques
    return makes or function.name.removesuffix("_destroy") in api.opaques or function.name.startswith("nfk_pool")


def handle_lists(api: Api, handles: list[str]) -> Iterator[str]:
    yield "void keep_all_handles(Dice *dice) {"
    for name in handles:
        if f"{name}_list" in api.functions:
            yield f"KEEP_LISTED({name});"
    yield "}"


def source(api: Api) -> str:
    core = [header for header in api.headers if header.library == "navfolk"]
    structs = [struct for struct in each_of(Struct, *core) if struct.name != "nfk_vec3"]
    functions = [function for function in each_of(Function, *core) if not is_left_to_harness(api, function)]
    handles = [struct.name for struct in structs if struct.is_handle]
    lines = ['#include "dice.h"', f"enum {{ {', '.join(f'HANDLE_{name}' for name in handles)} }};"]
    lines += [f'_Static_assert({len(handles)} <= HANDLE_TYPES, "raise HANDLE_TYPES");']
    lines += [line for struct in structs for line in struct_roller(api, struct)]
    lines += [line for function in functions for line in caller(api, function)]
    lines += ["const Call CALLS[] = {", *(f'{{"{each.name}", call_{each.name}}},' for each in functions), "};"]
    lines += [f"const uint32_t CALL_COUNT = {len(functions)};", *handle_lists(api, handles)]
    return "\n".join(lines) + "\n"
