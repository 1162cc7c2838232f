"""What is built on the engine uses it as an app's own code would."""

import ast
import functools
import importlib
import inspect
import re
from pathlib import Path

import pytest

import otolith as ot

ROOT, REFERENCE = Path(ot.__file__).parent, Path(__file__).parents[1] / "docs" / "reference.md"
FOLDERS = "audit", "creatures", "demos", "experiment", "tuning"
FILES = [file for it in FOLDERS for file in (ROOT / it).rglob("*.py")]

# These are imported by their own names, so that an app that has no use for one does not load it.
TOOLS = {
    *("spatial.kernels", "spatial.arrays", "assets.background", "app.scripts"),
    *("devices.replay", "devices.simulated", "testing.widgets"),
    *("ui.controls", "ui.panel", "ui.stack", "ui.style", "ui.widget"),
}
# The studio adds its own furniture to somebody's app, as the engine's menu does.
SPARED = {"tuning": {"fixture", "check_member"}}


@functools.cache
def parsed(file):
    return list(ast.walk(ast.parse(file.read_text("utf-8"))))


def nodes(kind):
    return [
        (it.relative_to(ROOT), node) for it in FILES for node in parsed(it) if type(node) is kind
    ]


def is_exported(module, name):
    folder = module.removeprefix("otolith").removeprefix(".")
    if folder.partition(".")[0] in FOLDERS or {folder, f"{folder}.{name}"} & TOOLS:
        return True
    if "." in folder:
        return False
    is_plumbing = (ROOT / f"{folder or name}.py").exists()  # such as errors and jit
    return is_plumbing or not inspect.ismodule(getattr(importlib.import_module(module), name))


def test_they_import_only_what_a_folder_of_the_engine_exports():
    assert not [
        f"{file}: {node.module}.{it.name}"
        for file, node in nodes(ast.ImportFrom)
        if node.module.startswith("otolith")
        for it in node.names
        if not is_exported(node.module, it.name)
    ]


def test_they_use_no_private_attribute_but_their_own():
    private = [(file, it) for file, it in nodes(ast.Attribute) if re.match("_[a-z]", it.attr)]
    own = {(file, it.attr) for file, it in private if ast.unparse(it.value) == "self"}
    own |= {(file, it.name) for file, it in nodes(ast.FunctionDef)}
    pythons = {"_asdict", "_getframe", "_replace"}
    assert not [
        f"{file}: {it.attr}"
        for file, it in private
        if (file, it.attr) not in own and it.attr not in pythons
    ]


@pytest.mark.parametrize("part", ["Scene", "Physics", "Player"])
def test_they_use_only_members_that_are_in_the_reference(part):
    section = re.search(rf"^### {part}\b(.*?)^##", REFERENCE.read_text("utf-8"), re.M | re.S)[1]
    members = set(re.findall(r"^- `(\w+)", section, re.M))
    assert not [
        f"{file}: {ast.unparse(it)}"
        for file, it in nodes(ast.Attribute)
        if re.search(rf"(\b|_){part.lower()}$", ast.unparse(it.value))
        and it.attr not in members | SPARED.get(file.parts[0], set())
    ]
