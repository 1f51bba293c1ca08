"""Describe the public surface of whichever detofu is installed.

surface.json is what this gave for version 0.1.0 (f4cfcbf). It is never written again.
"""

import enum
import importlib
import inspect
import json
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

import click

import detofu
from detofu._cli.program import program

LEDGER = Path(__file__).parents[2] / "examples" / "ledger.pdf"
COMMANDS = "check fonts glyphs inspect repair review text".split()
MODULES = {
    "detofu": detofu.__all__,
    "detofu.api": "Document extract_text open repair".split(),
    "detofu.cli": ["main"],
    "detofu.errors": "DetofuError ExitCode InputError LimitError ModelError OutputError "
    "PasswordError UsageError".split(),
    "detofu.ray": ["read"],
    "detofu.results": "Char Font Glyph Page".split(),
    "detofu.settings": "Limits MEGABYTE MIN_CONFIDENCE".split(),
    "detofu.values": "DOUBTFUL FontStatus Reason UNREAD".split(),
}


def parameters(function):
    """Each by its name. Only one that may be given by position has a place."""
    return {
        p.name: {
            "kind": p.kind.name,
            "place": place if p.kind is p.POSITIONAL_OR_KEYWORD else None,
            "required": p.default is p.empty and p.kind is not p.VAR_KEYWORD,
            "default": repr(p.default) if isinstance(p.default, int | float | tuple | None) else "",
        }
        for place, p in enumerate(inspect.signature(function).parameters.values())
    }


def described(thing):
    if inspect.isfunction(thing):
        return {"parameters": parameters(thing)}
    if not inspect.isclass(thing):
        return {"value": thing}
    if issubclass(thing, enum.Enum):
        return {"members": {member.name: member.value for member in thing}}
    if issubclass(thing, Exception):
        return {"bases": {b.__name__: True for b in thing.__mro__}, "exit_code": thing.exit_code}
    return {"parameters": parameters(thing)} if thing in (detofu.Limits, detofu.Char) else {}


def names():
    return {
        f"{module}.{name}": described(getattr(importlib.import_module(module), name))
        for module, public in MODULES.items()
        for name in public
    }


def members():
    """Of the objects that reading gives, since some are set only as they are made."""
    document = detofu.open(LEDGER)
    page, char = document.pages[0], document.pages[0].chars[0]
    shown = ("__enter__", "__exit__", "_repr_png_", "_repr_svg_")
    return {
        type(thing).__name__: {
            name: member(getattr(thing, name))
            for name in dir(thing)
            if not name.startswith("_") or name in shown
        }
        for thing in (document, page, char, char.glyph, char.glyph.font)
    }


def member(value):
    if inspect.ismethod(value):
        return {"parameters": parameters(value)}
    kinds = (str, bytes, int, float, tuple, list, Mapping)
    return {"type": next((kind.__name__ for kind in kinds if isinstance(value, kind)), "object")}


def flags():
    commands = {name: program.commands[name] for name in COMMANDS}
    return {
        name: {
            spelling: {
                "takes": 0 if option.is_flag else option.nargs,
                "repeats": option.multiple,
                "default": option.default if type(option.default) in (int, float) else None,
            }
            for option in command.params
            if isinstance(option, click.Option)
            for spelling in option.opts
        }
        for name, command in commands.items()
    }


def fields(value):
    """The types in a JSON value. A list goes by its first item."""
    if isinstance(value, dict):
        return {key: item if key == "version" else fields(item) for key, item in value.items()}
    if isinstance(value, list):
        return {"each": fields(value[0])} if value else {}
    return "number" if type(value) in (int, float) else type(value).__name__


def outputs():
    def printed(command):
        arguments = [sys.executable, "-m", "detofu", command, LEDGER, "--json"]
        return json.loads(subprocess.run(arguments, capture_output=True).stdout)

    return {command: fields(printed(command)) for command in ("text", "check", "glyphs")}


PARTS = {part.__name__: part for part in (names, members, flags, outputs)}
