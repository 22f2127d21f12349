"""What a uint32_t stands for, by the API's conventions: a member of an enum, a boolean, or a number."""
import re
from typing import Iterator

from .model import Api, Constant, Enum, Header, Variable, each_of
from .roles import singular

# Where neither the name nor the enum's comment tells, by the whole place or by its last word.
ENUMS = {
    "layer": "NFK_DRAW",
    "users": "NFK_USER",
    "lane_users": "NFK_USER",
    "nfk_brain_part.type": "NFK_LINE",
    "nfk_crossing.type": "NFK_LINK",
    "nfk_part_info.shape": "NFK_PART",
    "nfk_member_status_name.status": "NFK_MEMBER",
}
NAMESAKES = {"event", "lane", "light", "line", "sight"}  # indices and flags that are named as an enum is
OPTIONAL = {"facing", "by", "navmesh"}  # parameters that a binding may leave out if they come last: they are then zero
FLAG_COMMENT = re.compile(r"[01](:| if | or 0| while | for | from the | to | lets )|Whether ")
FLAG_NAME = re.compile(
    r"(is|has|blocks)_\w+|enabled|emergency|held|crouched|paused|closed|succeeded|smooth|\w*pavements"
)


def is_loose(enum: Enum) -> bool:
    """Whether its members are plain constants. Only the statuses share no more than NFK_ and yet form a type."""
    return enum.name == "NFK" and enum.members[0].name != "NFK_OK"


def constants(*headers: Header) -> Iterator[Constant]:
    yield from each_of(Constant, *headers)
    yield from (member for enum in each_of(Enum, *headers) if is_loose(enum) for member in enum.members)


class Enums:
    def __init__(self, api: Api) -> None:
        self.parts: dict[str, list[Enum]] = {}  # by the prefix of their members
        for enum in each_of(Enum, *api.headers):
            if not is_loose(enum):
                self.parts.setdefault(enum.name, []).append(enum)
        self.places = ENUMS | {
            place: prefix
            for prefix, parts in self.parts.items()
            for part in parts
            for place in re.findall(r"nfk_[\w.]*\w", part.comment.partition(". ")[0])
        }

    def prefix_of(self, owner: str, variable: Variable) -> str | None:
        """The enum that a field, a parameter or a nameless result holds: by the enum's comment, or else by its name."""
        if variable.type.text != "uint32_t":
            return None
        word = variable.name
        topic = owner.removesuffix("_name").removesuffix("_init").removesuffix("_def")
        by_name = ENUMS.get(word) or ENUMS.get(singular(word)) or f"NFK_{word.upper()}"
        if word in ("type", "kind", "reason"):
            by_name = topic.upper().removesuffix(f"_{word.upper()}").removesuffix("_INFO")
        prefix = self.places.get(f"{owner}.{word}" if word else owner, "" if word in NAMESAKES else by_name)
        return prefix if prefix in self.parts else None

    def are_bits(self, prefix: str) -> bool:
        return "<<" in self.parts[prefix][0].source


def is_flag(variable: Variable) -> bool:
    return variable.type.text == "uint32_t" and bool(
        FLAG_COMMENT.match(variable.comment) or FLAG_NAME.fullmatch(variable.name)
    )
