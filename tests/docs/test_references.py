"""The manual's links lead somewhere, and the names that it gives are in the headers."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent.parent
PAGES = [ROOT / "README.md", ROOT / "bindings/js/README.md", *sorted(ROOT.glob("docs/*.md"))]
C_NAME = r"\b(?:nfk|NFK)_\w*[^\W_]\b"


def read(path):
    return path.read_text(encoding="utf-8")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", read(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


class References(unittest.TestCase):
    def test_links_lead_somewhere(self):
        for page in [*PAGES, ROOT / "CHANGELOG.md"]:
            for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", read(page)):
                with self.subTest(page=page.name, link=link):
                    path, _, anchor = link.partition("#")
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors(target))

    def test_c_names_are_in_the_headers(self):
        declared = set(re.findall(C_NAME, "".join(map(read, ROOT.glob("include/navfolk/*.h")))))
        for page in PAGES:
            with self.subTest(page=page.name):
                self.assertEqual(set(re.findall(C_NAME, read(page))) - declared, set())


if __name__ == "__main__":
    unittest.main()
