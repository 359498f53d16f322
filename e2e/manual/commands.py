# SPDX-License-Identifier: Apache-2.0
"""Holds the `boardyard` and `make` commands that a page shows against the real ones."""

import re
import shlex
import subprocess
from collections.abc import Iterator
from functools import cache
from itertools import groupby, takewhile
from typing import Any

import typer
from e2e.manual.pages import ROOT, Page

from boardyard.main import app

_LANGUAGES = ("sh", "console", "make", "yaml")


def wrong_commands(page: Page) -> Iterator[str]:
    """A block's command must be whole. One in a sentence may leave its arguments out."""
    shown = [(place, re.sub(r"[][]|\.\.\.", "", text), False) for place, text in page.code_spans()]
    for block in page.blocks():
        if block.language in _LANGUAGES:
            lines = block.text.replace("\\\n", " ").splitlines()
            shown += [(block.place, line.removeprefix("$ "), True) for line in lines]
    for place, line, whole in shown:
        for words in _simple_commands(line):
            if fault := _fault(words, whole):
                yield f"{place}: {line.strip()}: {fault}"


def _simple_commands(line: str) -> Iterator[list[str]]:
    if not re.search(r"\b(boardyard|make) ", line):
        return
    lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    words: list[str] = []
    try:
        words.extend(lexer)
    except ValueError:  # a quotation goes on in the next line
        return
    for is_operator, group in groupby(words, lambda word: bool(re.fullmatch(r"[();<>|&]+", word))):
        if not is_operator:
            yield list(group)


def _fault(words: list[str], whole: bool) -> str | None:
    if words[0] == "make":
        return _make_fault(words[1:])
    for at, word in enumerate(words[:-1]):
        # After a flag it is a value, as in `psql -U boardyard`.
        is_value = at > 0 and re.fullmatch(r"--?\w+", words[at - 1])
        if word.split("bin/")[-1] == "boardyard" and not is_value:
            arguments = words[at + 1 :]
            return None if arguments[0] in _on_board_verbs() else _cli_fault(arguments, whole)
    return None


def _cli_fault(arguments: list[str], whole: bool) -> str | None:
    command = _command_line()
    while hasattr(command, "commands") and arguments and not arguments[0].startswith("-"):
        name, *arguments = arguments
        if name.isupper():  # stands for any of them
            return None
        if name not in command.commands:
            return f"no command '{name}'"
        command = command.commands[name]
    flags = {flag for param in command.params for flag in (*param.opts, *param.secondary_opts)}
    for word in takewhile(lambda word: word != "--", arguments):
        if re.match(r"--?[a-z]", word) and word.split("=")[0] not in {*flags, "--help"}:
            return f"no flag {word}"
    if command.name == "run" and arguments and re.fullmatch(r"[a-z][a-z-]*", arguments[0]):
        campaign = ROOT / "lab/campaigns" / f"{arguments[0]}.yaml"
        if not campaign.exists():
            return f"no shipped campaign '{arguments[0]}'"
    return _parser_fault(command, arguments) if whole and "--help" not in arguments else None


def _parser_fault(command: Any, arguments: list[str]) -> str | None:
    """The command's own parser, short of converting values: the files named need not exist."""
    try:
        values, extra, _ = command.make_parser(typer.Context(command)).parse_args(list(arguments))
    except Exception as error:  # Typer does not export the class
        return str(error)
    for param in command.params:
        if param.required and not values.get(param.name):
            return f"{param.opts[0]} is missing"
    return f"nothing takes {extra[0]}" if extra else None


def _make_fault(arguments: list[str]) -> str | None:
    folder = "."
    if "-C" in arguments:
        at = arguments.index("-C")
        folder, arguments = arguments[at + 1], arguments[:at] + arguments[at + 2 :]
    for word in arguments:
        if word.startswith("NAME=") and not (ROOT / "e2e/bench" / word[5:]).is_dir():
            return f"no benchmark '{word[5:]}'"
        if not (word.startswith("-") or "=" in word or word in _make_targets(folder)):
            return f"no target '{word}'"
    return None


@cache
def _command_line() -> Any:
    return typer.main.get_command(app)


@cache
def _make_targets(folder: str) -> set[str]:
    # A goal that does not exist has make print its rules and run none.
    command = ["make", "-C", str(ROOT / folder), "--print-data-base", "--no-builtin-rules", ":"]
    rules = subprocess.run(command, capture_output=True, text=True).stdout
    return set(re.findall(r"^(?<!Not a target:\n)([\w-]+):(?!=)", rules, re.MULTILINE))


@cache
def _on_board_verbs() -> set[str]:
    """Boards have another program of the same name. These are from its usage message."""
    source = (ROOT / "firmware/platform/runner/command.c").read_text()
    return set("|".join(re.findall(r" boardyard ([a-z|]+) [A-Z[]", source)).split("|"))
