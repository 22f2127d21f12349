"""The TypeScript types of C's values, and the codecs of bindings/js/src that carry them."""
from dataclasses import dataclass

from ..meanings import Enums, is_flag
from ..model import Api, Constant, Enum, Type, Variable, each_of
from .names import camel, has_words, pascal, uncapitalised

COUNTERS = {"nfk_world_steps", "work"}  # of 64 bits, but never past what a number holds exactly
NUMBERS = {"double": "float64", "float": "float32", "uint8_t": "uint8", "int32_t": "int32", "uint32_t": "uint32"}
TYPED_ARRAYS = {"double": "Float64Array", "float": "Float32Array", "uint32_t": "Uint32Array"}
TYPED_ARRAYS |= {"uint8_t": "Uint8Array", "void": "Uint8Array"}
COLUMNS = {"nfk_pose", "nfk_vehicle_pose", "nfk_line", "nfk_triangle"}  # read in bulk, as a typed array a field


@dataclass(frozen=True)
class Value:
    codec: str
    given: str  # the type that a program gives
    got: str  # the type that it gets


BY_HAND = {
    "nfk_vec3": Value("codec.point", "Point", "Vec3"),
    "nfk_value": Value("codec.variable", "Point | Variable", "Variable"),
    "nfk_symbol": Value("codec.symbol", "never", "string"),
    "nfk_status": Value("struct.statusWord", "Status", "Status"),
    "nfk_progress": Value("codec.progress", "(done: number) => void", "undefined"),
    "nfk_clock": Value("codec.clock", "() => number", "undefined"),
}


class Values:
    def __init__(self, api: Api) -> None:
        self.api = api
        self.words: dict[str, list[Constant]] = {}  # the members of each enum whose values are words
        self.enums = Enums(api)
        for enum in each_of(Enum, *api.headers):
            if has_words(enum):
                self.words.setdefault(enum.name, []).extend(enum.members)

    def enum_type(self, prefix: str) -> str:
        is_taken = prefix.lower() in self.api.structs
        return "Status" if prefix == "NFK" else pascal(prefix.lower()[4:]) + ("Type" if is_taken else "")

    def is_handle(self, name: str) -> bool:
        return name in self.api.structs and self.api.structs[name].is_handle

    def is_scalar(self, kind: Type) -> bool:
        """Whether WebAssembly passes it in a register."""
        return bool(kind.pointers) or kind.base not in self.api.structs or self.is_handle(kind.base)

    def item(self, base: str) -> Value:
        """One value of a type, or what a pointer points to."""
        name = pascal(base)
        if base in BY_HAND:
            return BY_HAND[base]
        if base in NUMBERS:
            return Value(f"codec.{NUMBERS[base]}", "number", "number")
        if base == "uint64_t":
            return Value("codec.uint64", "bigint | number", "bigint")
        if base == "char":
            return Value("codec.text", "string | null", "string | null")
        if self.is_handle(base):
            return Value(f"struct.{camel(base)}", f"{name} | null", f"{name} | null")
        if base.endswith("_def"):
            return Value(f"struct.{camel(base)}", name, f"Full{name}")
        return Value(f"struct.{camel(base)}", f"{name}Input", name)

    def of(self, owner: str, variable: Variable) -> Value:
        """A field, a parameter or a result, which has no name."""
        prefix = self.enums.prefix_of(owner, variable)
        if prefix and prefix in self.words:
            name = self.enum_type(prefix)
            return Value(f"struct.{uncapitalised(name)}Word", name, name)
        if is_flag(variable):
            return Value("codec.flag", "boolean", "boolean")
        if variable.type.text == "uint64_t" and (variable.name or owner) in COUNTERS:
            return Value("codec.counter", "number", "number")
        return self.item(variable.type.base)

    def list_of(self, base: str, has_nulls: bool = False) -> Value:
        if base in TYPED_ARRAYS:
            array = TYPED_ARRAYS[base]
            given = "Uint8Array | ArrayBuffer" if base == "void" else "ArrayLike<number>"
            return Value(f"list.{array.lower().removesuffix('array')}", given, array)
        if base == "nfk_vec3":
            return Value("list.points", "Points", "Vec3[]")
        item = self.item(base)
        given, got = (each.removesuffix(" | null") for each in (item.given, item.got))
        if base in COLUMNS:
            return Value(f"list.columns({item.codec})", f"readonly {given}[] | Columns<{got}>", f"Columns<{got}>")
        if has_nulls:
            return Value(f"list.of({item.codec})", f"readonly ({item.given})[]", f"({item.got})[]")
        return Value(f"list.ofPresent({item.codec})", f"readonly {given}[]", f"{got}[]")
