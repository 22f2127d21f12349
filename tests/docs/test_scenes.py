"""The scene schema agrees with the loader, and every scene in the docs loads. NAVFOLK names the program."""

import gzip
import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import yaml
from jsonschema import Draft7Validator

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
SCHEMA = json.loads((ROOT / "docs/scene.schema.json").read_text(encoding="utf-8"))
VALIDATOR = Draft7Validator(SCHEMA)
START = "navfolk: 1\nlevel: {floor: [[0, 0], [40, 0], [40, 30], [0, 30]]}\n"

WRONG_SCENES = [
    "level: {}",
    "navfolk: 2",
    START + "agent: []",
    START + "agents: {at: [1, 1]}",
    START + "agents: [{name: nowhere}]",
    START + "agents: [{at: [1]}]",
    START + "agents: [{at: [1, 1], sped: 2}]",
    START + "agents: [{at: [1, 1], speed: 5 knots}]",
    START + "agents: [{at: [1, 1], team: 64}]",
    START + "agents: [{at: [1, 1], brain: route, route: []}]",
    START + "kinds: {owl: {sight: {fov: 400}}}",
    START + "kinds: {owl: {mover: wind}}",
    START + "terrains: {mud: sticky}",
    START + "links: [{from: [1, 1]}]",
    START + "obstacles: [{at: [1, 1], open_to: everyone}]",
    START + "brains: {empty: {states: {idle: {do: stand}}}}",
    START + "traffic: {cars: 1.5}",
    START + "traffic: {rails: [{points: [[0, 0], [90, 0]], lanes: 2}]}",
]


def snippets():
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
        text = page.read_text(encoding="utf-8")
        for match in re.finditer(r"^```yaml\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
            line = text.count("\n", 0, match.start()) + 1
            yield f"{page.name}:{line}", match[1]


def whole_scene(snippet):
    """A snippet may be some sections of a scene, or keys of its traffic or of an agent."""
    keys = yaml.safe_load(snippet).keys()
    indented = "".join(f"    {line}\n" for line in snippet.splitlines())
    if "navfolk" in keys:
        return snippet
    if keys <= SCHEMA["properties"].keys():
        return ("navfolk: 1\n" if "level" in keys else START) + snippet
    if keys <= SCHEMA["definitions"]["traffic"]["properties"].keys():
        return START + "traffic:\n" + indented
    return START + "agents:\n  - at: [1, 1]\n" + ("" if "brain" in keys else "    brain: route\n") + indented


def resolved(schema):
    return resolved(VALIDATOR.resolver.resolve(schema["$ref"])[1]) if "$ref" in schema else schema


def records(value, schema):
    """Each map in the value whose keys the schema fixes, with its schema."""
    schema = resolved(schema)
    for branch in schema.get("anyOf", []):
        if VALIDATOR.evolve(schema=branch).is_valid(value):
            yield from records(value, branch)
    if isinstance(value, list):
        for item in value:
            yield from records(item, schema.get("items", {}))
    if isinstance(value, dict):
        if "properties" in schema:
            yield value, schema
        for key, item in value.items():
            yield from records(item, schema.get("properties", {}).get(key, schema.get("additionalProperties", {})))


class Scenes(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copytree(ROOT / "scenes", self.folder, dirs_exist_ok=True)
        (self.folder / "town.net.xml.gz").write_bytes(gzip.compress((HERE / "town.net.xml").read_bytes()))

    def refusal(self, text):
        """What `navfolk check` says against the scene, or nothing."""
        path = self.folder / "checked.yaml"
        path.write_text(text, encoding="utf-8")
        result = subprocess.run([os.environ["NAVFOLK"], "check", path], capture_output=True, text=True, timeout=120)
        self.assertIn(result.returncode, (0, 1), result.stderr)
        return result.stderr if result.returncode else ""

    def test_every_scene_is_valid(self):
        Draft7Validator.check_schema(SCHEMA)
        paths = [
            path for folder in ("scenes", "examples", "play", "tests") for path in ROOT.glob(f"{folder}/**/*.yaml")
        ]
        self.assertGreater(len(paths), 8)
        for path in paths:
            with self.subTest(path):
                VALIDATOR.validate(yaml.safe_load(path.read_text(encoding="utf-8")))

    def test_every_snippet_is_valid_and_loads(self):
        self.assertGreater(len(list(snippets())), 8)
        for place, snippet in snippets():
            with self.subTest(place):
                VALIDATOR.validate(yaml.safe_load(whole_scene(snippet)))
                self.assertEqual(self.refusal(whole_scene(snippet)), "")

    def test_both_refuse_wrong_scenes(self):
        for text in WRONG_SCENES:
            with self.subTest(text):
                self.assertFalse(VALIDATOR.is_valid(yaml.safe_load(text)))
                self.assertNotEqual(self.refusal(text), "")

    def test_the_keys_are_the_loaders(self):
        """Given a key that is like none of them, the loader lists those that it takes."""
        scene = yaml.safe_load((HERE / "every_record.yaml").read_text(encoding="utf-8"))
        self.assertEqual(self.refusal(json.dumps(scene)), "")
        found = list(records(scene, SCHEMA))
        for record, schema in found:
            record["0123456789"] = 0
            choices = self.refusal(json.dumps(scene)).strip().partition("the choices are: ")[2]
            del record["0123456789"]
            with self.subTest(schema["description"]):
                self.assertEqual(set(choices.split(", ")), set(schema["properties"]))
        for name, schema in SCHEMA["definitions"].items():
            if "properties" in schema:
                self.assertTrue(any(schema == met for _, met in found), f"every_record.yaml has no {name}")

    def test_every_key_is_described(self):
        for record in [SCHEMA, *SCHEMA["definitions"].values()]:
            for key, schema in record.get("properties", {}).items():
                while "description" not in schema and "$ref" in schema:
                    schema = VALIDATOR.resolver.resolve(schema["$ref"])[1]
                self.assertIn("description", schema, key)


if __name__ == "__main__":
    unittest.main()
