"""types.lua: the API's types and comments, for the Lua language server. Nothing loads it."""
from typing import Iterator

from ..meanings import constants
from ..model import Function, Struct
from .offer import Offer, Parameter

# The type that a program gives, and the type that it gets.
PLAIN = {
    "double": ("number", "number"),
    "float": ("number", "number"),
    "flag": ("boolean", "boolean"),
    "uint8_t": ("(boolean|integer)", "boolean"),
    "uint64_t": ("(integer|ffi.cdata*)", "(integer|ffi.cdata*)"),
    "char": ("string", "string"),
    "nfk_symbol": ("string", "string"),
    "nfk_vec3": ("navfolk.Point", "navfolk.Vec3"),
    "nfk_status": ("navfolk.StatusWord", "navfolk.StatusWord"),
}
POINTS = [
    "---@alias navfolk.Vec3 { x: number, y: number, z: number }",
    "---@alias navfolk.Point { x: number, y: number, z: number? }|number[]",
]


def class_name(name: str) -> str:
    return "navfolk." + "".join(word.capitalize() for word in name.lower().removeprefix("nfk_").split("_"))


def enum_name(prefix: str) -> str:
    return class_name("status" if prefix == "NFK" else prefix) + "Word"


def type_of(offer: Offer, kind: str, is_given: bool) -> str:
    if kind in PLAIN:
        return PLAIN[kind][not is_given]
    if kind.startswith("NFK"):
        word = enum_name(kind.removesuffix(" bits"))
        return word if not kind.endswith(" bits") else f"({word}|{word}[])" if is_given else f"{word}[]"
    if kind in offer.api.opaques:
        return class_name(kind)
    is_record = kind in offer.api.structs and not offer.api.structs[kind].is_handle
    return class_name(kind) + ("Input" if is_given else "") if is_record else "integer"


def list_of(offer: Offer, kind: str, is_given: bool) -> str:
    return "string" if kind == "void" else f"{type_of(offer, kind, is_given)}[]"


def commented(comment: str) -> Iterator[str]:
    return (f"--- {line}".rstrip() for line in comment.splitlines())


def record(offer: Offer, struct: Struct, is_given: bool) -> Iterator[str]:
    yield from ("", *commented(struct.comment), f"---@class {type_of(offer, struct.name, is_given)}")
    for each in offer.fields(struct):
        kind = (list_of if each.shape in ("array", "fixed") else type_of)(offer, each.kind, is_given)
        kind += "|false" if is_given and (each.kind == "char" or each.shape != "value") else ""
        yield f"---@field {each.variable.name}{'?' if is_given else ''} {kind} # {each.variable.comment}".rstrip("# ")


def signature(offer: Offer, function: Function) -> str:
    def typed(each: Parameter, is_given: bool) -> str:
        return (list_of if each.role in ("array", "listed", "filled") else type_of)(offer, each.kind, is_given)

    def named(each: Parameter) -> str:
        is_handle = each.kind in offer.api.structs and offer.api.structs[each.kind].is_handle
        may_be_nil = each.role in ("input", "optional") or each.role == "value" and (is_handle or each.kind == "char")
        return "self" if each.role == "object" else each.name + ("?" if may_be_nil else "")

    parameters, result = offer.parameters(function), offer.result(function)
    taken = ("object", "value", "optional", "input", "array")
    given = [f"{named(p)}: {typed(p, True)}" for p in parameters if p.role in taken]
    given += [f"into?: {typed(each, False)}" for each in parameters if each.role == "filled"]
    got = [typed(p, False) for p in parameters if p.role in ("listed", "filled", "output", "borrowed", "created")]
    if offer.owner(function) == "nfk_query" and result == "nfk_status":
        got = [f"{got[0]}?", "navfolk.StatusWord", *(f"{each}?" for each in got[1:])]
    elif result not in ("void", "nfk_status") and not any(each.role == "listed" for each in parameters):
        got.insert(0, type_of(offer, result, False))
    return f"fun({', '.join(given)})" + (f": {', '.join(got)}" if got else "")


def lines(offer: Offer) -> Iterator[str]:
    yield from ("---@meta _", "", *POINTS)
    for prefix in offer.enums.parts:
        yield f"---@alias {enum_name(prefix)} " + "|".join(f'"{word}"' for word in offer.words(prefix))
    for struct in offer.structs:
        yield from (*record(offer, struct, is_given=True), *record(offer, struct, is_given=False))
    for owner in dict.fromkeys(map(offer.owner, offer.functions)):
        yield from ("", f"---@class {class_name(owner)}")
        for function in (each for each in offer.functions if offer.owner(each) == owner):
            yield from commented(function.comment)
            yield f"---@field {offer.method_name(function)} {signature(offer, function)}"
    yield from ("", "---@class navfolk.Module")
    for each in constants(*offer.api.headers):
        yield f"---@field {each.name.removeprefix('NFK_')} {'string' if isinstance(each.value, str) else 'number'}"
