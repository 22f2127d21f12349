"""The ABI's check, on edited copies of a small header."""
import tempfile
import unittest
from pathlib import Path

from tools.mirror import abi
from tools.mirror.model import Api
from tools.mirror.reader import read_header

HEADER = """// A header.
#ifndef GUARD
#include <stdint.h>
#define NFK_API extern
#define NFK_MAX_THINGS 10
enum { NFK_SORT_A = 0, NFK_SORT_B = 1 };
typedef struct nfk_point {
    double x, y;
} nfk_point;
typedef struct nfk_thing_def {
    uint32_t size;
    uint32_t sort;
    double speed;
} nfk_thing_def;
typedef struct nfk_tag_def {
    uint32_t size;
    double weight;
    const char *text;
} nfk_tag_def;
#define NFK_THING(x) x
NFK_API void nfk_thing_add(const nfk_thing_def *def, nfk_point point);
#endif
"""


def record(text):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "navfolk/things.h")
        path.parent.mkdir()
        path.write_text(text)
        return abi.record(Api([read_header(path, {})]), Path(folder))


class Changes(unittest.TestCase):
    def breaks(self, old, new):
        self.assertIn(old, HEADER)
        return abi.breaks(record(HEADER), record(HEADER.replace(old, new)))

    def test_additions_pass(self):
        for old, new in [
            ("double speed;", "double speed;\n    double mass;"),
            ("NFK_SORT_B = 1", "NFK_SORT_B = 1, NFK_SORT_C = 2"),
            ("double speed;", "double speed;\n    uint32_t flag;"),
            ("*text;", "*text;\n    uint64_t mask;\n    uint32_t flag;"),
            ("THINGS 10", "THINGS 20"),
            ("#endif", "NFK_API void nfk_other(void);\n#endif"),
            ("nfk_point point)", "nfk_point place)"),
        ]:
            self.assertEqual(self.breaks(old, new), [])

    def test_breaks_are_named(self):
        for old, new, message in [
            ("double x, y;", "double x, y, z;", "fixed nfk_point was 16, and is 24"),
            ("double speed;", "double mass, speed;", "field nfk_thing_def.speed double was 8, and is 16"),
            ("uint32_t sort;", "float sort;", "field nfk_thing_def.sort uint32_t is gone"),
            ("NFK_SORT_B = 1", "NFK_SORT_B = 2", "enum NFK_SORT_B was 1, and is 2"),
            ("THINGS 10", "THINGS 9", "limit NFK_MAX_THINGS was 10, and is 9"),
            ("double weight;", "uint32_t flag;\n    double weight;", "nfk_tag_def.flag uint32_t lies within"),
            ("*text;", "*text;\n    uint32_t flag;", "nfk_tag_def.flag uint32_t may lie in padding"),
            ("#define NFK_THING(x) x", "", "helper NFK_THING is gone"),
            ("nfk_thing_add", "nfk_thing_create", "function nfk_thing_add is gone"),
            ("point);", "point, double height);", "function nfk_thing_add was void"),
        ]:
            self.assertIn(message, "\n".join(self.breaks(old, new)))

    def test_an_unknown_shape_is_refused_with_its_line(self):
        with self.assertRaisesRegex(SystemExit, "things.h:10: `unsigned long` is not a fixed-width"):
            record(HEADER.replace("uint32_t size", "unsigned long size"))
