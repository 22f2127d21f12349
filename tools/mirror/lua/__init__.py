"""The generated half of the Lua module: a description of the API that bindings/lua interprets, and its annotations."""
from pathlib import Path

from ..model import Api
from . import annotations, description
from .offer import Offer

OPENING = "-- Written by tools/mirror from include/navfolk. Do not edit."


def write(api: Api, folder: Path) -> None:
    offer = Offer(Api([header for header in api.headers if header.library == "navfolk"]))
    folder.mkdir(parents=True, exist_ok=True)
    for name, lines in (("api.lua", description.lines(offer)), ("types.lua", annotations.lines(offer))):
        (folder / name).write_text("\n".join([OPENING, *lines, ""]))
