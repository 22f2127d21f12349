"""Reads just enough C to tell which private names a file defines, and which of its words refer to them."""
import re
from dataclasses import dataclass
from enum import Enum, auto
from typing import Iterator

TOKEN = re.compile(
    r"""(?P<blank> //[^\n]* | /\*.*?\*/ | \\\n | [ \t]+ | ^\#include[^\n]* )
      | "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*' | \.?\d(?:[eEpP][-+]|[\w.])* | \w+ | -> | .""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
TAGS = ("struct", "union", "enum")
ENDS_OF_NAME = ("(", "[", "=", ",", ";")


class Sort(Enum):
    MACRO = auto()
    STATIC = auto()  # a function or a variable, whose name may also be that of a member or a local
    TYPE = auto()  # also a tag or an enumerator


@dataclass
class Token:
    text: str
    start: int
    before: str = ""
    after: str = ""
    bracket: str = ""  # the innermost that is open: "(" after the word before it, "[", "{", or "struct{" and its kin

    @property
    def is_word(self) -> bool:
        return self.text.isidentifier()


def split(text: str) -> Iterator[list[Token]]:
    """Each directive, and last the code between them all."""
    code: list[Token] = []
    line = code
    for match in TOKEN.finditer(text):
        if match[0] == "#" and line is code:
            line = []
        if match[0] == "\n" and line is not code:
            yield line
            line = code
        elif match[0] != "\n" and not match["blank"]:
            line.append(Token(match[0], match.start()))
    yield code


def opened_by(tokens: list[Token], index: int) -> str:
    words = [tokens[index - back].text for back in (2, 1) if index >= back]
    if tokens[index].text == "{":
        return next((word for word in words if word in TAGS), "") + "{"
    return "".join(words[-1:]) + "(" if tokens[index].text == "(" else "["


def declarations(tokens: list[Token]) -> Iterator[list[Token]]:
    """Splits code at file scope, and tells each token of its surroundings."""
    brackets: list[str] = []
    declaration: list[Token] = []
    is_function = False
    for index, token in enumerate(tokens):
        declaration.append(token)
        token.before = tokens[index - 1].text if index else ""
        token.after = tokens[index + 1].text if index + 1 < len(tokens) else ""
        if token.text in ")]}" and brackets:
            brackets.pop()
        token.bracket = brackets[-1] if brackets else ""
        if token.text == "{" and not brackets:
            is_function = token.before == ")"
        if token.text in "([{":
            brackets.append(opened_by(tokens, index))
        elif tokens[0].text != "#" and not brackets and token.text == ("}" if is_function else ";"):
            yield declaration
            declaration, is_function = [], False
    if declaration:
        yield declaration


def declarators(tokens: list[Token]) -> Iterator[str]:
    """The names in `int a = b, c[2]`, in `void (*d)(int e)` and in `ARRAY(int) f`."""
    is_initialiser = False
    for index, token in enumerate(tokens):
        if not token.bracket and token.text in ("=", ","):
            is_initialiser = token.text == "="
        is_macro = token.after == "(" and (token.text.isupper() or token.text.startswith("_"))
        is_plain = not token.bracket and token.after in ENDS_OF_NAME and not is_macro
        is_pointer_to_function = token.before == "*" and tokens[index - 2].text == "(" and not tokens[index - 2].bracket
        if token.is_word and not is_initialiser and (is_plain or is_pointer_to_function):
            yield token.text
        if token.text == "{" and token.before == ")":
            return


def defined_by(tokens: list[Token]) -> Iterator[tuple[str, Sort]]:
    if tokens[0].text == "#":
        if tokens[1].text == "define":
            yield tokens[2].text, Sort.MACRO
        return
    if tokens[0].text in ("static", "typedef"):
        yield from ((name, Sort.STATIC if tokens[0].text == "static" else Sort.TYPE) for name in declarators(tokens))
    for token in tokens:
        if token.text == "{" and token.before == ")":
            return
        is_tag = token.before in TAGS and token.after == "{"
        if token.is_word and (is_tag or token.bracket == "enum{" and token.before in ("{", ",")):
            yield token.text, Sort.TYPE


def is_member(token: Token) -> bool:
    """Whether this declares or selects a member of a struct."""
    is_declared = token.bracket in ("struct{", "union{") and token.after in (";", ",", "[", ":")
    return is_declared or token.before in (".", "->")


def is_local(token: Token) -> bool:
    """Whether this declares a variable or a parameter, or multiplies by one."""
    follows_type = token.before == "*" or token.before.isidentifier() and token.before not in ("return", "else")
    return bool(token.bracket) and follows_type and token.after != "("


def is_given_to_macro(token: Token) -> bool:
    callee = token.bracket.removesuffix("(")
    is_macro = callee.isupper() or callee == "offsetof"
    return is_macro and token.before in ("(", ",") and token.after in (")", ",", ".")


class Scan:
    def __init__(self, text: str) -> None:
        self.text = text
        self.parts = [part for tokens in split(text) for part in declarations(tokens)]
        self.defined = {name: sort for part in self.parts for name, sort in defined_by(part)}
        self.words = {token.text for part in self.parts for token in part if token.is_word}
        self.members = {token.text for part in self.parts for token in part if token.is_word and is_member(token)}

    def renamed(self, names: dict[str, tuple[str, Sort]], members: set[str]) -> str:
        """The text with new names. `members` are those of every struct, which a macro may take as an argument."""
        changed = []
        for part in self.parts:
            tokens = [token for token in part if token.text in names]
            hidden = {token.text for token in tokens if is_local(token) and not is_member(token)}
            for token in tokens:
                may_be_other = token.text in hidden or token.text in members and is_given_to_macro(token)
                is_other = is_member(token) or may_be_other and token.after != "("
                if names[token.text][1] is not Sort.STATIC or not is_other:
                    changed.append(token)
        pieces, done = [], 0
        for start, name in sorted((token.start, token.text) for token in changed):
            pieces += [self.text[done:start], names[name][0]]
            done = start + len(name)
        return "".join(pieces) + self.text[done:]
