# SPDX-License-Identifier: Apache-2.0
"""The tokenizer: to use on training data, and as tables for the C one."""

import functools
import itertools
import struct
from collections.abc import Sequence
from enum import IntEnum

from tokenizers import BertWordPieceTokenizer, normalizers, pre_tokenizers

from boardyard_workers.experiments.sti.preparation.recipe import Example
from boardyard_workers.experiments.sti.preparation.source import Source
from boardyard_workers.experiments.sti.preparation.transformer import Batch

_SPECIALS = ("[UNK]", "[CLS]", "[SEP]")
_PADDING_ROWS = 128  # some models round their word table up
_SYLLABLES = range(0xAC00, 0xD7A4)
_ASSIGNED = (range(0xD800), range(0xE000, 0x32400), range(0xE0000, 0xE0200))
_PRIVATE_PLANES = ((0xF0000, 0xFFFFD), (0x100000, 0x10FFFD))


class _Class(IntEnum):
    LETTER = 0
    DROPPED = 1
    SPACE = 2
    ALONE = 3
    SYLLABLE = 4


class Vocabulary:
    def __init__(self, source: Source, rows: int) -> None:
        """`rows` is how many the model's word table has."""
        try:
            text = source.vocabulary.read_bytes().decode("utf-8-sig")
        except UnicodeDecodeError:
            raise source.refusal("vocab.txt is not UTF-8. Save it as UTF-8.") from None
        self._pieces = [line.rstrip() for line in text.rstrip("\r\n").split("\n")]
        self._ids = {piece: number for number, piece in enumerate(self._pieces)}
        self._casing = source.casing
        if any(number >= len(self._pieces) for number in source.casing.added_tokens_decoder):
            raise source.refusal("Its tokenizer has added tokens, which STI lacks. Choose another.")
        if not (0 <= rows - len(self._pieces) < _PADDING_ROWS and self._ids.keys() >= {*_SPECIALS}):
            wanted = f"{rows:,} pieces, with {', '.join(_SPECIALS)}"
            raise source.refusal(f"vocab.txt is not this model's. Give the one of {wanted}.")

    def __len__(self) -> int:
        return len(self._pieces)

    def encode(self, examples: Sequence[Example], max_tokens: int) -> tuple[Batch, list[int]]:
        """The inputs, shortest first, and their labels."""
        tokenizer = BertWordPieceTokenizer(
            self._ids,
            handle_chinese_chars=self._casing.tokenize_chinese_chars,
            strip_accents=self._casing.strip_accents,
            lowercase=self._casing.do_lower_case,
        )
        tokenizer.enable_truncation(max_tokens)
        found = [(tokenizer.encode(text, pair), label) for text, pair, label in examples]
        found.sort(key=lambda each: len(each[0]))
        batch = Batch([each.ids for each, _ in found], [each.type_ids for each, _ in found])
        return batch, [label for _, label in found]

    def __bytes__(self) -> bytes:
        casing = self._casing
        ranges, rewrites = _unicode_tables(
            casing.do_lower_case, casing.strip_accents, casing.tokenize_chinese_chars
        )
        header = struct.pack("<5I", len(ranges), len(rewrites), *map(self._ids.get, _SPECIALS))
        pieces = "".join(f"{piece}\n" for piece in self._pieces).encode()
        return b"".join([header, *ranges, *rewrites, pieces])


@functools.cache
def _unicode_tables(
    lowercase: bool, strip_accents: bool | None, splits_chinese: bool
) -> tuple[list[bytes], list[bytes]]:
    """By asking the library about each character, since its Unicode is not Python's."""
    normalizer = normalizers.BertNormalizer(True, splits_chinese, strip_accents, lowercase)
    splitter = pre_tokenizers.BertPreTokenizer()

    def class_of(code: int, normal: str) -> _Class:
        if not normal:
            return _Class.DROPPED
        if code in _SYLLABLES and normal != chr(code):
            return _Class.SYLLABLE
        words = len(splitter.pre_tokenize_str(f"a{normal}a"))
        return {1: _Class.LETTER, 2: _Class.SPACE}.get(words, _Class.ALONE)

    ranges, rewrites = [], []
    for codes in _ASSIGNED:
        classes = []
        for code in codes:
            normal = normalizer.normalize_str(chr(code))
            classes.append(class_of(code, normal))
            if normal.strip() not in ("", chr(code)) and code not in _SYLLABLES:
                padded = normal.strip().ljust(3, "\0")
                rewrites.append(struct.pack("<4I", code, *map(ord, padded)))
        first = codes.start
        for kind, same in itertools.groupby(classes):
            end = first + len(list(same))
            ranges += [(first, end - 1, kind)] if kind is not _Class.LETTER else []
            first = end
    ranges += [(first, last, _Class.DROPPED) for first, last in _PRIVATE_PLANES]
    return [struct.pack("<3I", *each) for each in ranges], rewrites
