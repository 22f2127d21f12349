"""Lays the files of src/ end to end, so that each still means what it meant when it was compiled alone.

A private name that two files define gets the file's path as a suffix, in both. No file keeps the bare name, so a use
that the scan misjudges fails to compile, and cannot reach the other file's function.
"""
import re
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Iterator

from .scan import Scan, Sort

SOURCE, INCLUDE = Path("src"), Path("include")
INCLUDING = re.compile(r'^#include "(.*)".*\n', re.MULTILINE)


@cache
def read(path: Path) -> str:
    return path.read_text().replace("#pragma once\n", "")


@cache
def scan(path: Path) -> Scan:
    return Scan(read(path))


@cache
def headers_of(path: Path, folder: Path) -> tuple[Path, ...]:
    """The headers in a folder that a file includes, however indirectly. Each comes after those that it includes."""
    direct = [folder / name for name in INCLUDING.findall(read(path)) if (folder / name).exists()]
    return tuple(dict.fromkeys(each for header in direct for each in (*headers_of(header, folder), header)))


def shared_headers(sources: list[Path]) -> list[Path]:
    """Those that are written once. The others are written into each source that includes them.

    That suits a header with one user, which may include it under a condition, and one that its user sets up with a
    macro, as with LANES.
    """
    users = Counter(header for source in sources for header in headers_of(source, SOURCE))
    unshared = {header for header, count in users.items() if count == 1}
    for source in sources:
        opening = read(source).rpartition('#include "')[0]
        settings = set(re.findall(r"^#define (\w+)", opening, re.MULTILINE))
        unshared |= {header for header in headers_of(source, SOURCE) if settings & scan(header).words}
    return [header for header in users if unshared.isdisjoint([header, *headers_of(header, SOURCE)])]


def expanded(path: Path, written: set[Path]) -> str:
    def replace(match: re.Match[str]) -> str:
        header = SOURCE / match[1]
        if header in written or not header.exists():
            return ""
        written.add(header)
        return expanded(header, written)

    return INCLUDING.sub(replace, read(path))


@dataclass
class Section:
    path: Path
    scan: Scan

    @property
    def seen(self) -> tuple[Path, ...]:
        return (*headers_of(self.path, SOURCE), self.path)

    @property
    def suffix(self) -> str:
        return "__" + "_".join(self.path.relative_to(SOURCE).parts).replace(".c", "").replace(".", "_")


def read_sections() -> list[Section]:
    sources = sorted(SOURCE.rglob("*.c"))
    shared = shared_headers(sources)
    sections = [Section(path, Scan(expanded(path, set(shared)))) for path in shared + sources]
    return sorted(sections, key=lambda section: "<windows.h>" in section.scan.text)  # its macros would spoil the rest


def visible(section: Section, sections: dict[Path, Section]) -> Iterator[tuple[str, Sort, Section]]:
    for definer in (sections[path] for path in section.seen if path in sections):
        yield from ((name, sort, definer) for name, sort in definer.scan.defined.items())


def suffixes(sections: dict[Path, Section]) -> dict[str, dict[Path, str]]:
    """For each name, the suffix in each file that defines it.

    Two definitions that one file sees are of one thing, as when a header declares a struct ahead. They share a suffix.
    """
    found: dict[str, dict[Path, str]] = {}
    for section in sections.values():
        seen: dict[str, str] = {}
        for name, _, definer in visible(section, sections):
            own = found.setdefault(name, {}).setdefault(definer.path, definer.suffix)
            if seen.setdefault(name, own) != own:
                found[name] = {path: seen[name] if suffix == own else suffix for path, suffix in found[name].items()}
    return found


def leaking_macros(sections: list[Section]) -> set[str]:
    """Those that are also words of a file that does not include them."""
    macros = {name: each.path for each in sections for name, sort in each.scan.defined.items() if sort is Sort.MACRO}
    return {name for each in sections for name in each.scan.words & macros.keys() if macros[name] not in each.seen}


def sources() -> Iterator[tuple[Path, str]]:
    sections = {section.path: section for section in read_sections()}
    endings = suffixes(sections)
    clashing = {name for name, each in endings.items() if len(set(each.values())) > 1}
    clashing |= leaking_macros(list(sections.values()))
    members = {name for section in sections.values() for name in section.scan.members}
    for path, section in sections.items():
        names = {
            name: (name + endings[name][definer.path], sort)
            for name, sort, definer in visible(section, sections)
            if name in clashing
        }
        yield path, section.scan.renamed(names, members)


def public_headers() -> Iterator[tuple[Path, str]]:
    return ((path, INCLUDING.sub("", read(path))) for path in headers_of(INCLUDE / "navfolk/navfolk.h", INCLUDE))
