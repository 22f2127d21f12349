"""How C's names and types are spelled in C#."""
import html

from ..meanings import Enums
from ..model import Api, Function, Type, Variable
from ..roles import Role, field_uses

NUMBERS = {"void": "void", "char": "byte", "double": "double", "float": "float", "uint8_t": "byte"}
NUMBERS |= {"uint16_t": "ushort", "int32_t": "int", "uint32_t": "uint", "int64_t": "long", "uint64_t": "ulong"}
KEYWORDS = {"base", "checked", "class", "default", "event", "fixed", "in", "lock", "object", "out", "params", "ref"}


def pascal(name: str) -> str:
    return "".join(word.upper() if word[:1].isdigit() else word.capitalize() for word in name.split("_"))


def camel(name: str) -> str:
    return "@" + name if name in KEYWORDS else name[0] + pascal(name)[1:]


def summary(comment: str) -> list[str]:
    lines = html.escape(comment, quote=False).splitlines()
    if len(lines) <= 1:
        return [f"/// <summary>{line}</summary>" for line in lines]
    return [f"/// {line}".rstrip() for line in ("<summary>", *lines, "</summary>")]


def block(heading: str, members: list[list[str]]) -> list[str]:
    """Braces round the members, with a blank line after any that has several lines."""
    lines: list[str] = []
    for index, member in enumerate(members):
        lines += ([""] if index and len(members[index - 1]) + len(member) > 2 else []) + member
    return [heading, "{", *(f"    {line}" if line else "" for line in lines), "}"]


class Names:
    def __init__(self, api: Api) -> None:
        self.api = api
        self.meanings = Enums(api)
        self.enum_parts = self.meanings.parts
        self.enums = {prefix: self.enum_name(prefix) for prefix in self.enum_parts}

    def enum_name(self, prefix: str) -> str:
        is_taken = prefix.lower() in self.api.structs or prefix.lower() in self.api.opaques
        ending = "Kind" if ".kind" in self.enum_parts[prefix][0].comment else "Type"
        return "NfkStatus" if prefix == "NFK" else pascal(prefix) + (ending if is_taken else "")

    def enum_of(self, owner: str, variable: Variable) -> str | None:
        return self.enums.get(self.meanings.prefix_of(owner, variable) or "")

    def has_twin(self, name: str) -> bool:
        """Whether a struct has texts, arrays or a size, and so needs a managed class beside its native form."""
        struct = self.api.structs.get(name)
        return struct is not None and any(
            use.role not in (Role.VALUE, Role.ADDRESS) or use.variable.length or self.has_twin(use.variable.type.base)
            for use in field_uses(self.api, struct)
        )

    def managed(self, base: str) -> str:
        if base in self.api.aliases and base != "nfk_status":
            base = self.api.aliases[base].type.base
        return NUMBERS.get(base) or pascal(base)

    def native(self, kind: Type) -> str:
        if kind.base == "callback":
            return "IntPtr"
        if kind.base in self.api.opaques:
            return "IntPtr" + "*" * (kind.pointers - 1)
        return self.managed(kind.base) + (".Native" if self.has_twin(kind.base) else "") + "*" * kind.pointers

    def native_of(self, owner: str, variable: Variable) -> str:
        return "IntPtr" if variable.name == "context" else self.enum_of(owner, variable) or self.native(variable.type)

    def item(self, kind: Type) -> str:
        """The managed type of what a pointer points to."""
        return {"void": "byte", "char": "string"}.get(kind.base) or self.managed(kind.base)

    def loading(self, function: Function) -> list[str]:
        """What must run before a call, if the function is not of the core."""
        header = next(each for each in self.api.headers if function in each.declarations)
        return [] if header.library == "navfolk" else [f"NfkNative.Load{pascal(header.name)}();"]

    def pinned_array(self, kind: Type, array: str) -> str:
        if self.has_twin(kind.base):
            return f"{self.item(kind)}.Pin({array}, pins)"
        return f"pins.Texts({array})" if kind.base == "char" else f"({self.native(kind)})pins.Pin({array})"
