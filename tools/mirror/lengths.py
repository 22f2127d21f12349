"""How long the arrays of a struct are, where no count of their own says so."""
from dataclasses import dataclass
from typing import Iterator

from .model import Api, Struct
from .roles import Role, Use, describing, field_uses


@dataclass(frozen=True)
class Length:
    """`each` items for every unit. The product of the fields `counts` is the number of units.

    With `sizes`, that product counts polygons instead. That array gives the units of each, or 3 if it is null.
    """

    counts: tuple[str, ...]
    each: int = 1
    sizes: str = ""


LENGTHS = {
    "nfk_grid_def.walkable": Length(("columns", "rows")),
    "nfk_navmesh_def.polygon_sizes": Length(("polygon_count",)),
    "nfk_navmesh_def.detail_sizes": Length(("polygon_count",)),
    "nfk_navmesh_def.indices": Length(("polygon_count",), sizes="polygon_sizes"),
    "nfk_navmesh_def.detail": Length(("polygon_count",), each=3, sizes="detail_sizes"),
    "nfk_part_def.indices": Length(("triangle_count",), each=3),
    "nfk_part_def.heights": Length(("columns", "rows")),
    "nfk_vehicle_def.wagon_lengths": Length(("wagon_count",)),
    "nfk_vehicle_def.waits": Length(("point_count",)),
    "nfk_vehicle_def.wait_until": Length(("point_count",)),
}


def count_of(uses: list[Use], array: Use) -> Use | None:
    """The field that counts an array which the library gives out.

    In a result, `polygon_sizes` has `polygon_count` items, and other arrays share the only count, as in a path.
    """
    own = describing(uses, Role.COUNT, array.variable)
    if own or array.role is not Role.ARRAY or uses[0].role is Role.SIZE:
        return own
    named = [use for use in uses if use.name == f"{array.name.split('_')[0]}_count"]
    counts = named or [use for use in uses if use.role is Role.COUNT]
    return counts[0] if len(counts) == 1 else None


def is_taken(api: Api, struct: Struct) -> bool:
    """Whether the library reads it, as opposed to only giving it out."""
    parameters = (each.type for function in api.functions.values() for each in function.parameters)
    if any(kind.base == struct.name and kind.const and kind.pointers == 1 for kind in parameters):
        return True
    holders = (each for each in api.structs.values() if any(field.type.base == struct.name for field in each.fields))
    return any(is_taken(api, holder) for holder in holders)


def required_lengths(api: Api, struct: Struct) -> Iterator[tuple[str, Length]]:
    """Each array of a struct that the library reads, if it has no count. Arrays of sizes come before their users."""
    uses = field_uses(api, struct)
    names = [use.name for use in uses if use.role is Role.ARRAY and not describing(uses, Role.COUNT, use.variable)]
    if missing := [name for name in names if f"{struct.name}.{name}" not in LENGTHS]:
        raise SystemExit(f"{struct.name}: nothing says how long `{missing[0]}` is; see tools/mirror/lengths.py")
    yield from sorted(((name, LENGTHS[f"{struct.name}.{name}"]) for name in names), key=lambda pair: pair[1].sizes)
