"""Where fields lie in 32-bit WebAssembly. The compiler checks each figure against the headers."""
from typing import Iterator

from ..model import Api, Struct, Type

ADDRESS_SIZE = 4
SIZES = {"char": 1, "uint8_t": 1, "uint16_t": 2, "int32_t": 4, "uint32_t": 4, "float": 4}
SIZES |= {"int64_t": 8, "uint64_t": 8, "double": 8}


def rounded_up(offset: int, alignment: int) -> int:
    return -(-offset // alignment) * alignment


class Layout:
    def __init__(self, api: Api) -> None:
        self.sizes = SIZES | {name: SIZES[alias.type.base] for name, alias in api.aliases.items()}
        self.alignments = dict(self.sizes)
        self.offsets: dict[str, dict[str, int]] = {}
        for struct in api.structs.values():
            self.add(struct)

    def measure(self, kind: Type) -> tuple[int, int]:
        return (ADDRESS_SIZE, ADDRESS_SIZE) if kind.pointers else (self.sizes[kind.base], self.alignments[kind.base])

    def add(self, struct: Struct) -> None:
        offsets = self.offsets[struct.name] = {}
        end, widest = 0, 1
        for field in struct.fields:
            size, alignment = self.measure(field.type)
            offsets[field.name] = rounded_up(end, alignment)
            end, widest = offsets[field.name] + size * (field.length or 1), max(widest, alignment)
        self.sizes[struct.name], self.alignments[struct.name] = rounded_up(end, widest), widest

    def assertions(self) -> Iterator[str]:
        for name, offsets in self.offsets.items():
            yield f'_Static_assert(sizeof({name}) == {self.sizes[name]}, "");'
            yield from (f'_Static_assert(offsetof({name}, {field}) == {at}, "");' for field, at in offsets.items())
