"""How C's names and comments read in JavaScript."""
import re

from ..meanings import is_loose
from ..model import Api, Enum, Function, each_of

TOPICS_OF_TWO_WORDS = ("stop_line", "cost_profile")
RENAMED = {"nfk_event": "WorldEvent"}  # browsers have an Event
# A sentence of a comment that is about C's way of calling.
ABOUT_C = re.compile(
    r"(returns?|gets) how many|may be null|good (until|for ever)|valid until|null buffer|needs room"
    r"|belongs? to (its|their) query|^Owned by|^Copied|null definition stands",
    re.IGNORECASE,
)


def pascal(name: str) -> str:
    return RENAMED.get(name) or "".join(word.capitalize() for word in name.removeprefix("nfk_").split("_"))


def uncapitalised(name: str) -> str:
    return name[0].lower() + name[1:]


def camel(name: str) -> str:
    return uncapitalised(pascal(name))


def indented(lines: list[str]) -> list[str]:
    return [f"    {line}" if line else "" for line in lines]


def block(heading: str, lines: list[str], ending: str = "}") -> list[str]:
    return [f"{heading} {{", *indented(lines), ending]


def subject_handle(api: Api, function: Function) -> str | None:
    """The type of the handle that a function is about: the one that follows the world, if the name begins with it."""
    if len(function.parameters) < 2 or (kind := function.parameters[1].type).pointers:
        return None
    is_handle = kind.base in api.structs and api.structs[kind.base].is_handle
    return kind.base if is_handle and function.name.startswith(f"{kind.base}_") else None


def home(api: Api, function: Function) -> tuple[str, str]:
    """The class that has a function as a method, and the method's name."""
    first = function.parameters[0].type.base if function.parameters else ""
    name = function.name.removeprefix("nfk_")
    if owner := subject_handle(api, function) or (first if function.name.startswith(f"{first}_") else None):
        return pascal(owner), camel(function.name.removeprefix(f"{owner}_"))
    if first != "nfk_world" or "_" not in name:
        return "World", camel(name)
    topic = next((each for each in TOPICS_OF_TWO_WORDS if name.startswith(each)), name.partition("_")[0])
    return f"{pascal(topic)}Calls", camel(name.removeprefix(f"{topic}_"))


def receiver(owner: str) -> str:
    return uncapitalised(owner.removesuffix("Calls"))


def spelled(api: Api, function: Function) -> str:
    """As a program calls it, such as `world.agent.create` or `agent.goTo`."""
    owner, method = home(api, function)
    return f"{'world.' if owner.endswith('Calls') else ''}{receiver(owner)}.{method}"


def is_flags(enum: Enum) -> bool:
    return "<<" in enum.source


def has_words(enum: Enum) -> bool:
    """Whether its values are words in JavaScript. Members that share no prefix are constants, but for the statuses."""
    return not is_flags(enum) and not is_loose(enum)


def translated(api: Api, name: str) -> str:
    if name in api.functions:
        return spelled(api, api.functions[name])
    for enum in each_of(Enum, *api.headers):
        if any(each.name == name for each in enum.members) and (has_words(enum) or is_flags(enum)):
            word = name.removeprefix(f"{enum.name}_").lower()
            return f'"{word}"' if has_words(enum) else f"{pascal(enum.name.lower())}.{camel(word)}"
    return pascal(name) if name in api.structs else name.removeprefix("NFK_")


def documentation(api: Api, comment: str) -> list[str]:
    sentences = re.split(r"(?<=\.) +(?=[A-Z`n])", comment.partition("\n\n")[0].replace("\n", " "))
    text = " ".join(each for each in sentences if not ABOUT_C.search(each)).removeprefix("copied; ")
    text = re.sub(r"(Copies|Describes|These copy) (the poses of )?up to `capacity` (of )?", r"Lists \2", text)
    text = re.sub(r"\b(nfk|NFK)_\w+", lambda name: translated(api, name[0]), text)
    fields = {field.name for struct in api.structs.values() for field in struct.fields}
    text = re.sub(r"`(\w+)`", lambda name: f"`{camel(name[1])}`" if name[1] in fields else name[0], text)
    return [f"/** {text} */"] if text else []
