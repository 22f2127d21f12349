"""Which functions and fields Lua gets, and as what."""
import re
from dataclasses import dataclass, field
from typing import Iterator

from ..lengths import Length, count_of, is_taken, required_lengths
from ..meanings import OPTIONAL, Enums, is_flag
from ..model import Api, Function, Struct, Variable
from ..roles import Role, Use, describing, field_uses, is_grid, parameter_uses

# These serve C's defaults, errors and threads, or are in bindings/lua/navfolk/init.lua.
HIDDEN = re.compile(r"nfk_(pool_\w+|\w+_init|\w+_error|world_(create|events|hash)|blob_get|symbol_text|node_type_find)")


@dataclass
class Field:
    variable: Variable
    kind: str
    shape: str  # "value", "pointer", "array" or "fixed"
    count: str = ""  # the fields that describe an array
    stride: str = ""
    length: Length | None = None


@dataclass
class Parameter:
    """Its role names a function of bindings/lua/navfolk/calls.lua."""

    name: str
    role: str
    kind: str = ""
    subject: str = ""  # the array that a count is of
    each: int = 1  # items that its count counts as one
    length: list[str] = field(default_factory=list)  # the parameters whose product is the length of an array


class Offer:
    def __init__(self, api: Api) -> None:
        self.api, self.enums = api, Enums(api)
        self.structs = [each for each in api.structs.values() if not each.is_handle and each.name != "nfk_vec3"]
        self.functions = [each for each in api.functions.values() if self.is_offered(each)]

    def is_offered(self, function: Function) -> bool:
        names_a_word = function.name.endswith("_name") and len(function.parameters) == 1
        ends_an_object = function.name.removesuffix("_destroy") in self.api.opaques
        return not (names_a_word or ends_an_object or HIDDEN.fullmatch(function.name))

    def kind(self, owner: str, variable: Variable) -> str:
        """The name of the codec that carries it, or one of its items."""
        if prefix := self.enums.prefix_of(owner, variable):
            return f"{prefix} bits" if self.enums.are_bits(prefix) and variable.name != "layer" else prefix
        return "flag" if is_flag(variable) else variable.type.base

    def result(self, function: Function) -> str:
        return self.kind(function.name, Variable("", function.result, comment=function.comment))

    def owner(self, function: Function) -> str:
        first = function.parameters[0].type.base if function.parameters else ""
        return first if first in self.api.opaques else "module"

    def method_name(self, function: Function) -> str:
        return function.name.removeprefix(f"{self.owner(function)}_").removeprefix("nfk_")

    def getter(self, function: Function) -> str:
        """The call that gives what this one edits, so that the fields which a table leaves out keep their values."""
        return function.name.replace("_set_", "_get_") if re.search("_set_(def|rules|traits)$", function.name) else ""

    def fields(self, struct: Struct) -> Iterator[Field]:
        uses = field_uses(self.api, struct)
        lengths = dict(required_lengths(self.api, struct)) if is_taken(self.api, struct) else {}
        for use in uses:
            kind = self.kind(struct.name, use.variable)
            if use.role in (Role.COUNT, Role.SIZE, Role.ADDRESS) or self.holds_callbacks(kind):
                continue
            shape = {Role.INPUT: "pointer", Role.ARRAY: "array"}.get(use.role, "value")
            shape = "fixed" if use.variable.length and kind != "char" else shape
            count, stride = count_of(uses, use), describing(uses, Role.SIZE, use.variable)
            described_by = [each.name if each else "" for each in (count, stride)]
            yield Field(use.variable, kind, shape, described_by[0], described_by[1], lengths.get(use.name))

    def holds_callbacks(self, name: str) -> bool:
        return name in self.api.structs and any(each.type.base == "callback" for each in self.api.structs[name].fields)

    def parameters(self, function: Function) -> list[Parameter]:
        uses = parameter_uses(self.api, function)
        parameters = [self.parameter(function, use, uses) for use in uses]
        taken = [each for each in parameters if each.role in ("value", "input", "array")]
        if taken and taken[-1].name in OPTIONAL:
            taken[-1].role = "optional"
        if function.result.base == "nfk_status" and any(each.role == "listed" for each in parameters):
            parameters[-1].role = "total"
        return parameters

    def parameter(self, function: Function, use: Use, uses: list[Use]) -> Parameter:
        kind, subject = self.kind(function.name, use.variable), use.subject
        if use.role is Role.ARRAY:
            return self.array(function, use, uses)
        if use.role is Role.SIZE and subject:
            return Parameter(use.name, "size", self.kind(function.name, subject))
        if use.role is Role.COUNT and subject:
            return Parameter(use.name, "count", subject=subject.name)
        if use.role is Role.OUTPUT and kind in self.api.opaques:
            return Parameter(use.name, "created", kind)
        if use.role is Role.OUTPUT:
            is_borrowed = use.variable.type.pointers == 2 and kind != "char"
            return Parameter(
                use.name, "unused" if use.name == "fault" else "borrowed" if is_borrowed else "output", kind
            )
        return Parameter(use.name, {Role.OBJECT: "object", Role.INPUT: "input"}.get(use.role, "value"), kind)

    def array(self, function: Function, use: Use, uses: list[Use]) -> Parameter:
        kind, is_given = self.kind(function.name, use.variable), use.variable.type.const
        if count := describing(uses, Role.COUNT, use.variable):
            return Parameter(use.name, "array" if is_given else "listed", kind, each=count.items_each)
        length = ["columns", "rows"] if is_grid(uses) else [each.name for each in uses if each.role is Role.COUNT][:1]
        if not length:
            raise SystemExit(f"{function.name}: nothing says how long `{use.name}` is; see tools/mirror/roles.py")
        return Parameter(use.name, "array" if is_given else "filled", kind, length=length)

    def words(self, prefix: str) -> dict[str, object]:
        members = (each for part in self.enums.parts[prefix] for each in part.members)
        return {each.name.removeprefix(f"{prefix}_").lower(): each.value for each in members}
