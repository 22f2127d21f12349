"""Reads the public headers. It knows only the few shapes that they use, and refuses any other."""
import ast
import operator
import os
import re
from pathlib import Path
from typing import Any, Iterator

from .model import Alias, Api, Constant, Declaration, Enum, Function, Header, Helper, Opaque, Struct, Type, Variable

OPERATORS = {ast.LShift: operator.lshift, ast.Mult: operator.mul, ast.Add: operator.add, ast.Sub: operator.sub}
PLUMBING = re.compile(r"#(?!define NFK_)|#define NFK_(API|EXPORT)\b|// (clang-format|NOLINT)")
Values = dict[str, int | float | str]


def evaluate(expression: str, known: Values) -> Any:
    def value_of(node: ast.expr) -> Any:
        if isinstance(node, ast.BinOp):
            return OPERATORS[type(node.op)](value_of(node.left), value_of(node.right))
        return known[node.id] if isinstance(node, ast.Name) else ast.literal_eval(node)

    return value_of(ast.parse(re.sub(r"\b(0x[0-9a-fA-F]+|\d+)[uU]\b", r"\1", expression.strip()), mode="eval").body)


def split_comment(line: str) -> tuple[str, str]:
    code, _, comment = line.partition("//")
    return code.strip(), comment.strip()


def statements(body: str, ending: str) -> Iterator[tuple[str, str]]:
    """The members of a struct or enum, each with its comment: the one beside it, or else the one above."""
    code = ""
    above: list[str] = []
    beside: list[str] = []
    for line in body.splitlines():
        text, comment = split_comment(line)
        if code.endswith(ending) and (text or line.startswith("    //") or not comment):
            yield code, " ".join(beside or above)
            code, above, beside = "", [], []
        code = f"{code} {text}".strip()
        if comment:
            (beside if code else above).append(comment)
    if code:
        yield code, " ".join(beside or above)


def read_type(text: str) -> Type:
    words = [word for word in re.findall(r"\w+", text) if word != "const"]
    if len(words) != 1:
        raise ValueError(f"`{text.strip()}` is not a fixed-width or nfk_ type")
    return Type(words[0], text.count("*"), text.strip().startswith("const"), text.strip())


def read_variable(text: str, known: Values, comment: str = "") -> Variable:
    if callback := re.fullmatch(r"(.*)\(\*(\w+)\)\((.*)\)", text):
        parameters = ", ".join(each.type.text for each in read_parameters(callback[3], known))
        return Variable(callback[2], Type("callback", 1, False, f"{callback[1]}(*)({parameters})"), 0, comment)
    if not (parts := re.fullmatch(r"(.*[ *])(\w+)(?:\[(.*)\])?", text.strip())):
        raise ValueError(f"`{text}` is not a declaration")
    return Variable(parts[2], read_type(parts[1]), evaluate(parts[3], known) if parts[3] else 0, comment)


def read_parameters(text: str, known: Values) -> list[Variable]:
    return [] if text == "void" else [read_variable(each, known) for each in text.split(",")]


def read_fields(body: str, known: Values) -> Iterator[Variable]:
    for code, comment in statements(body, ";"):
        first, *others = [code.rstrip(";")] if "(" in code else code.rstrip(";").split(",")
        variable = read_variable(first, known, comment)
        yield variable
        for name in others:
            yield read_variable(f"{variable.type.text.rstrip('* ')} {name.strip()}", known, comment)


def read_constant(name: str, expression: str, comment: str, remark: str, known: Values) -> Constant:
    known[name] = evaluate(expression, known)
    return Constant(name, comment, expression, known[name], remark)


def read_enum(body: str, comment: str, source: str, known: Values) -> Enum:
    members = []
    for code, remark in statements(body, ","):
        for member in code.rstrip(",").split(","):
            name, expression = member.split("=")
            members.append(read_constant(name.strip(), expression, "", remark, known))
    names = [member.name for member in members]
    prefix = os.path.commonprefix(names).rpartition("_")[0]
    return Enum(prefix if len(names) > 1 else "_".join(names[0].split("_")[:2]), comment, source, members)


def read_declaration(source: str, comment: str, known: Values) -> Declaration:
    code = " ".join(split_comment(line)[0] for line in source.splitlines())
    beside = split_comment(source)[1]
    body = source.partition("{")[2].rpartition("}")[0]
    if parts := re.match(r"#define (\w+)\(|static inline .*?(\w+)\(|typedef void (\w+)\(", code):
        return Helper(parts[1] or parts[2] or parts[3], comment, source)
    if parts := re.fullmatch(r"#define (\w+) (.*)", code):
        return read_constant(parts[1], parts[2], comment, beside, known)
    if code.startswith("enum {"):
        return read_enum(body, comment, source, known)
    if parts := re.match(r"typedef struct (\w+) \{", code):
        return Struct(parts[1], comment, source, list(read_fields(body, known)))
    if parts := re.fullmatch(r"typedef struct (\w+) \1;", code):
        return Opaque(parts[1], comment, source)
    if parts := re.fullmatch(r"typedef (\w+) (\w+);", code):
        return Alias(parts[2], comment, source, read_type(parts[1]))
    if parts := re.fullmatch(r"NFK_API (.*?)(\w+)\((.*)\);", code):
        return Function(parts[2], comment or beside, source, read_type(parts[1]), read_parameters(parts[3], known))
    raise ValueError("this shape of declaration is not known")


def is_whole(source: str) -> bool:
    code = "".join(split_comment(line)[0] for line in source.splitlines())
    return code.startswith("#") or (code.count("{") == code.count("}") and code.endswith((";", "}")))


def read_header(path: Path, known: Values) -> Header:
    opening, _, rest = path.read_text().partition("#ifndef")
    header = Header(path.stem, "\n".join(line[3:] for line in opening.splitlines()))
    comment: list[str] = []
    source = ""
    for number, line in enumerate(rest.splitlines()[1:], opening.count("\n") + 2):
        if not source and PLUMBING.match(line):
            continue
        if not source and (not line or line.startswith("//")):
            comment = comment + [line[3:]] if line else []
            continue
        source = f"{source}\n{line}" if source else line
        if is_whole(source):
            try:
                header.declarations.append(read_declaration(source, "\n".join(comment), known))
            except (ValueError, KeyError, SyntaxError) as error:
                first = number - source.count("\n")
                raise SystemExit(f"{path}:{first}: {error}") from error
            source = ""
    return header


def read_api(folder: Path) -> Api:
    """Each header comes after those that it includes; the core's come first, led by world.h."""
    headers: dict[str, Header] = {}
    known: Values = {"UINT32_MAX": 2**32 - 1, "UINT64_MAX": 2**64 - 1}

    def visit(name: str) -> None:
        path = folder / f"{name}.h"
        if name not in headers:
            for included in re.findall(r'#include "navfolk/(\w+)\.h"', path.read_text()):
                visit(included)
            headers[name] = read_header(path, known)

    for name in ["world", "level", "navfolk"] + sorted(path.stem for path in folder.glob("*.h")):
        visit(name)
    return Api([header for header in headers.values() if header.declarations])
