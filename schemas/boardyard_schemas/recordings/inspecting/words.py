# SPDX-License-Identifier: Apache-2.0
"""What each word of a filter asks of an event."""

import re
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from boardyard_schemas.problems import BadInputError, suggest
from boardyard_schemas.recordings.devices.model import BitField, Register
from boardyard_schemas.recordings.inspecting.index import EventIndex
from boardyard_schemas.recordings.layout import ALL_BITS, Flag, Kind, Records

MAX_WORDS = 8
_NUMBER = re.compile(r"0x[0-9a-f]{1,16}|[0-9]{1,19}")
_CONTEXTS = {"interrupt": Flag.IN_INTERRUPT, "softirq": Flag.IN_SOFTIRQ}


class ValueTest(NamedTuple):
    sorts: Records
    mask: int
    wanted: int


class Word(NamedTuple):
    """An event matches if it is of one of the sorts, or passes one of the tests."""

    sorts: Records
    tests: list[ValueTest]
    negated: bool = False


def read_words(text: str, index: EventIndex) -> list[Word]:
    words = text.casefold().split()
    if len(words) > MAX_WORDS:
        raise BadInputError.at(("q",), f"This has over {MAX_WORDS} words.", "Leave some out.")
    return [
        _word(word[1:], index)._replace(negated=True) if word[0] == "-" else _word(word, index)
        for word in words
        if word != "-"
    ]


def registers_called(name: str, index: EventIndex) -> list[int]:
    """Their numbers, by a name with or without its group, or by BANK+OFFSET."""
    table, name = index.registers, name.casefold()
    bank_name, _, offset = name.rpartition("+")
    if (number := _number(offset)) is not None:
        refs = [ref for ref, bank in enumerate(table.banks) if bank.name.casefold() == bank_name]
        is_there = np.isin(table.bank_refs, refs) & (table.bank_refs != 0)
        return np.flatnonzero(is_there & (table.offsets == number)).tolist()
    return [
        number
        for number, known in table.known.items()
        if name
        in (known.name.casefold(), known.full_name.casefold(), table.name(number).casefold())
    ]


def _number(text: str) -> int | None:
    return int(text, 16 if "x" in text else 10) if _NUMBER.fullmatch(text) else None


def _touching(numbers: list[int] | Records, index: EventIndex) -> Records:
    chosen = np.zeros(len(index.registers) + 1, bool)
    chosen[numbers] = True
    return chosen.take(index.sort_registers)


def _word(word: str, index: EventIndex) -> Word:
    table = index.registers
    if word.startswith("reg:"):
        return Word(_touching(registers_called(word[4:], index), index), [])
    if word in (kind.name.lower() for kind in Kind):
        return Word(index.sort_kinds == int(Kind[word.upper()]), [])
    if word in _CONTEXTS:
        return Word(index.sort_flags & _CONTEXTS[word] != 0, [])
    sorts = index.sources.holding(word).take(index.sort_sources)
    sorts[index.mark_sorts] |= index.marks.holding(word)
    if "=" in word:
        name, _, value = word.partition("=")
        return Word(sorts, _field_tests(name, value, index))
    if word.startswith("0x") and (number := _number(word)) is not None:
        sorts |= _touching(
            np.flatnonzero((table.offsets == number) & (table.bank_refs != 0)), index
        )
        return Word(sorts, [ValueTest(index.sort_has_value, ALL_BITS, number)])
    named = [number for number in table.known if word in table.name(number).casefold()]
    return Word(sorts | _touching(named + registers_called(word, index), index), [])


def _field_tests(name: str, value: str, index: EventIndex) -> list[ValueTest]:
    """NAME is a field's, or a whole register's."""
    numbers: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
    if (whole := _number(value)) is not None and (called := registers_called(name, index)):
        numbers[ALL_BITS, whole] = called
    meanings: set[str] = set()
    for number, register in index.registers.known.items():
        for field in _fields_called(name, register):
            meanings.update(field.values.values())
            named = (n for n, meaning in field.values.items() if meaning.casefold() == value)
            if (wanted := next(named, whole)) is not None:
                numbers[field.mask, wanted << field.low].append(number)
    if meanings and value and not numbers:
        raise BadInputError.at(("q",), f"{name} has no value {value!r}.", suggest(value, meanings))
    with_values = index.sort_has_value
    return [ValueTest(_touching(n, index) & with_values, *test) for test, n in numbers.items()]


def _fields_called(name: str, register: Register) -> list[BitField]:
    return [
        field
        for field in register.fields
        if name in (field.name.casefold(), f"{register.name}.{field.name}".casefold())
    ]
