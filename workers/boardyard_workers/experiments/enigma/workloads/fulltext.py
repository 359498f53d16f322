# SPDX-License-Identifier: Apache-2.0
"""Xapian, searching a mailbox for one keyword at a time."""

import random
import string

from boardyard_lab.builds import run_tool
from boardyard_workers.experiments.enigma.segments import Trace
from boardyard_workers.experiments.enigma.workloads.workshop import Workshop, command

_MESSAGES, _WORDS, _KEYWORDS, _SEARCHES = 1500, 5000, 100, 200
_STOP_WORDS = 50


def trace(workshop: Workshop) -> Trace:
    chooser = workshop.chooser
    words = ["".join(chooser.choices(string.ascii_lowercase, k=7)) for _ in range(_WORDS)]
    mailbox, loose = workshop.scratch / "mailbox", workshop.scratch / "index"
    messages = (_zipf(chooser, words, chooser.randint(20, 120)) for _ in range(_MESSAGES))
    mailbox.write_text("".join(" ".join(message) + "\n\n" for message in messages))
    workshop.progress("Indexing the messages")
    indexing = command(workshop.program("simpleindex"), loose)
    run_tool(["/bin/sh", "-c", f"{indexing} <{command(mailbox)}"])
    run_tool([workshop.program("xapian-compact"), loose, workshop.folder / "mail"])
    quest = workshop.program("quest")
    keywords = _zipf(chooser, words[_STOP_WORDS:][:_KEYWORDS], _SEARCHES)
    return workshop.trace(command(quest, "--db=mail", "--msize=3", each) for each in keywords)


def _zipf(chooser: random.Random, words: list[str], count: int) -> list[str]:
    return chooser.choices(words, [1 / rank for rank in range(1, len(words) + 1)], k=count)
