"""Writes reference.md from the docstrings: python docs/make_reference.py

It reads each class's source, since only that has the docstrings of attributes. A comment that
begins "The rest" ends the public part of a class.
"""

import ast
import importlib
import inspect
import re
import textwrap
from itertools import pairwise
from pathlib import Path

import otolith as ot

PAGE = Path(__file__).with_name("reference.md")
PACKAGES = (
    "",
    ".experiment",
    ".testing",
    ".tracking",
    ".audit",
    ".tuning",
    ".tuning.crowd",
    ".creatures",
)

# What an app is handed and never makes, by the module that holds it.
REACHED = {
    "scene": "Sun Sky Fog Effects Playback Skin Survey Appearance",
    "scene.loading": "Loading",
    "scene.physical.physics": "Physics",
    "scene.physical.body": "Body Contact",
    "scene.physical.joint": "Joint",
    "scene.physical.queries": "Hit",
    "player": "Player",
    "player.hand": "PlayerHand",
    "inputs": "Head Hand",
    "interaction": "Hands",
    "interaction.hands": "WorkingHand Grab Gesture",
    "interaction.water": "Water",
    "ui": "Interface Hud Crosshair Menu",
    "ui.panel": "Panel",
    "ui.widget": "Widget",
    "ui.controls": "Button Field",
    "ui.displays": "Label Picture",
    "ui.text": "Text",
    "devices.pacing": "FrameStats Resolution",
    "devices.script": "ScriptedHand",
    "audio": "Audio",
    "audio.source": "Source",
    "app.recorder": "Recorder",
    "app.tasks": "Task Wait",
    "signals": "Signal",
}

# Other folders of the engine use these, and apps should not.
INTERNAL = """
    accept add_row advance arrays arrive arrived check_present governor ideal nbytes populate
    populating prepare redraw refuse registry revision row set_up watchers changed_since
    Scene.loads_due Scene.table Scene.fixtures Scene.looks Scene.lights Scene.deformers
    Scene.animator Scene.lent Skin.rows Skin.binds Physics.frame_share Body.drawn_pose Body.put
    Body.build Body.place Body.hold Body.destroy Interface.scene Interface.player Interface.untidy
    Interface.modal Interface.aimed_distance Interface.dragging Hud.update Crosshair.update
    Menu.update Menu.fields PlayerHand.motor PlayerHand.input WorkingHand.place
    WorkingHand.pointed_at WorkingHand.pressing Widget.interactive Widget.arrange Widget.targets
    Widget.hover Widget.press Widget.drag Button.natural_width Button.light FrameStats.begin
    FrameStats.end FrameStats.pause ScriptedHand.report
"""


def page():
    lines = [
        "# Reference\n",
        "Made from the docstrings by `python docs/make_reference.py`. A class lists what it adds to"
        " the class that it names as its base.\n",
    ]
    sections = {
        f"`otolith{name}`": exported(importlib.import_module(f"otolith{name}")) for name in PACKAGES
    }
    sections["What an app is handed"] = {
        name: getattr(importlib.import_module(f"otolith.{module}"), name)
        for module, names in REACHED.items()
        for name in names.split()
    }
    listed = [value for section in sections.values() for value in section.values()]
    for title, section in sections.items():
        lines.append(f"## {title}\n")
        for name, value in section.items():
            lines += entry(name, value, [it for it in listed if inspect.isclass(it)])
    return "\n".join(lines).rstrip() + "\n"


def exported(module):
    return {name: getattr(module, name) for name in sorted(module.__all__, key=str.lower)}


def entry(name, value, listed):
    if inspect.isfunction(inspect.unwrap(value)):
        node, _ = parsed(value)
        return [f"### {name}\n", f"`{name}{signature(node)}`\n", *paragraphs(value.__doc__)]
    if not inspect.isclass(value):
        return [f"### {name}\n", f"A `{type(value).__name__}`.\n"]
    base = next((it for it in value.__mro__[1:] if it in listed), object)
    own = [it for it in value.__mro__ if it not in base.__mro__ and "otolith" in it.__module__]
    found = {}
    for each in own:
        found |= {key: row for key, row in members(each) if key not in found}
    made = found.pop("__init__", None) or found.pop("__new__", None)
    heading = [f"### {name}" + (f" ({base.__name__})" if base is not object else "") + "\n"]
    if made and not (is_reached(name) or issubclass(value, ot.Node | ot.Scene)):
        heading.append(f"`{name}{made[0]}`\n")
    rows = [
        f"- `{key}{shape}`" + (f": {' '.join(doc.split())}" if doc else "")
        for key, (shape, doc) in found.items()
        if re.fullmatch(r"[a-z]\w*", key)
        and (doc or not hasattr(base, key))
        and not {key, f"{name}.{key}"} & set(INTERNAL.split())
    ]
    return [*heading, *paragraphs(ast.get_docstring(parsed(value)[0])), *rows, *[""] * bool(rows)]


def is_reached(name):
    return any(name in names.split() for names in REACHED.values())


def members(cls):
    """Each name, with its signature or type, and its docstring."""
    node, source = parsed(cls)
    yield from attributes(public(node, source), ast.Name)
    for item in public(node, source):
        if isinstance(item, ast.FunctionDef | ast.AsyncFunctionDef):
            marks = " ".join(map(ast.unparse, item.decorator_list))
            if "setter" not in marks and "overload" not in marks:
                shape = typed(item.returns) if "property" in marks else signature(item)
                yield item.name, (shape, ast.get_docstring(item))
            if item.name == "__init__":
                yield from attributes(public(item, source), ast.Attribute)


def attributes(statements, kind):
    for item, after in pairwise([*statements, None]):
        if isinstance(item, ast.Assign | ast.AnnAssign):
            text = isinstance(after, ast.Expr) and getattr(after.value, "value", None)
            for target in getattr(item, "targets", None) or [item.target]:
                for one in getattr(target, "elts", [target]):
                    if isinstance(one, kind):
                        shape = typed(getattr(item, "annotation", None))
                        yield ast.unparse(one).removeprefix("self."), (shape, text)


def public(node, source):
    end = re.compile(rf"^ {{{node.body[0].col_offset}}}# The rest", re.MULTILINE).search(source)
    last = source.count("\n", 0, end.start()) if end else float("inf")
    return [item for item in node.body if item.lineno <= last]


def parsed(value):
    source = textwrap.dedent(inspect.getsource(value))
    return ast.parse(source).body[0], source


def signature(function):
    for argument in ast.walk(function.args):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    arguments = re.sub(r"^(self|cls)(, )?(/, )?", "", ast.unparse(function.args))
    result = typed(function.returns).replace(":", " ->", 1)
    return f"({arguments})" + result * (result != " -> None")


def typed(annotation):
    if annotation is None:
        return ""
    is_quoted = isinstance(annotation, ast.Constant)
    return f": {annotation.value if is_quoted else ast.unparse(annotation)}"


def paragraphs(doc):
    return [inspect.cleandoc(doc) + "\n"] if doc else []


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8", newline="\n")
