# SPDX-License-Identifier: Apache-2.0
"""Opens a text file as a table, and reads it with parsing running ahead of the caller."""

from collections import Counter, deque
from collections.abc import Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice

from boardyard_schemas.files import blocks
from boardyard_schemas.files.errors import refusal
from boardyard_schemas.files.packing import Content
from boardyard_schemas.problems import BadInputError
from boardyard_schemas.traces.importing.errors import Tally
from boardyard_schemas.traces.importing.source import HEAD_ROWS, Column, Readers, Rows, Source
from boardyard_schemas.traces.importing.text import splitting
from boardyard_schemas.traces.importing.text.labelled import find_labelled
from boardyard_schemas.traces.importing.text.last_line import is_cut_off
from boardyard_schemas.traces.importing.text.layout import find_layout
from boardyard_schemas.traces.importing.text.parsing import BlockParser, Parsed

_THREADS = 2
_BLOCKS_AHEAD = 4
_HEAD_LINES = 2 * HEAD_ROWS + 400  # room for a preamble, and for a blank line after each row
_LINES_BEFORE_THE_LAST = 30
_NO_ROWS = (
    "There are no rows of numbers in it.",
    "Give a table with a heading for each column, such as 'time (s),current (mA)'.",
)
_PADDING = b" \t\r\n\0\x1a"


class TextTable:
    def __init__(self, content: Content, skip_bad_lines: bool) -> None:
        self._skip_bad_lines = skip_bad_lines
        self._later_blocks = blocks.read_blocks(content)
        first_block = next(self._later_blocks, b"")
        if line := blocks.overlong_line(first_block.rstrip(_PADDING)):
            raise blocks.too_long(line)
        head = first_block.split(b"\n", _HEAD_LINES)[:_HEAD_LINES]
        raw_lines = first_block[: sum(map(len, head)) + len(head)].splitlines(keepends=True)
        lines = [blocks.decode(line.rstrip(b"\r\n")) for line in raw_lines]
        layout = find_labelled(lines) or find_layout(lines)
        if layout is None:
            raise refusal(*_NO_ROWS, line=1)
        self.layout = layout
        self.preamble = lines[: layout.first_row]
        self._first_block = first_block[sum(map(len, raw_lines[: layout.first_row])) :]
        head_rows = dict(islice(self._rows_among(lines[layout.first_row :]), HEAD_ROWS))
        if not head_rows:
            raise refusal(*_NO_ROWS, line=1)
        self._width = Counter(map(len, head_rows.values())).most_common(1)[0][0]
        columns = [
            Column(at, name, [cells[at] if at < len(cells) else "" for cells in head_rows.values()])
            for at, name in enumerate(layout.names)
        ]
        self.source = Source(layout.format, columns, list(head_rows), self._read, place="line")
        self.source.heading_line, self.source.separator = layout.heading_line, layout.separator

    def _rows_among(self, lines: list[str]) -> Iterator[tuple[int, list[str]]]:
        first = self.layout.value_columns[0]
        for index, text in splitting.records(lines):
            cells = self.layout.split(text)
            # Most lines start as rows do, which is quicker to see than that they are rows.
            is_plain = len(cells) == len(self.layout.names) and cells[first][:1].isdigit()
            if is_plain or self.layout.is_row(cells):
                yield self.layout.first_row + index + 1, cells

    def _read(self, readers: Readers) -> Generator[Rows, None, None]:
        rate_hz = self.source.rate_hz if self.source.is_timed_by_rate else None
        parser = BlockParser(self.layout, readers, self._width, rate_hz)
        cut_lines: list[str] = []
        text, bad = Tally(), Tally()
        before = self.layout.first_row
        for parsed in _ahead(parser, self._whole_lines(readers, cut_lines)):
            if isinstance(parsed, int):
                raise blocks.too_long(before + parsed)
            if stops := parsed.changes or ([] if self._skip_bad_lines else parsed.bad_lines):
                line = before + (stops[0].line or 0)
                raise BadInputError([stops[0].model_copy(update={"line": line})])
            for problem in parsed.bad_lines:
                bad.add(1, before + (problem.line or 0))
            if parsed.text_lines:
                text.add(len(parsed.text_lines), before + parsed.text_lines[0])
            yield Rows(parsed.rows.lines + before, parsed.rows.values)
            before += parsed.line_count
        warnings = self.source.warnings
        if text.count:
            warnings.append(f"Left out as not being samples: {text.text('line')}.")
        if bad.count:
            warnings.append(f"Left out as unreadable: {bad.text('line')}.")
        if cut_lines:
            warnings.append(
                f"The last line ({before + 1}) seems cut off, so it is left out. "
                "If it is whole, end it with a line break."
            )

    def _whole_lines(self, readers: Readers, cut_lines: list[str]) -> Iterator[bytes]:
        """The blocks, without a last line that is cut off, which goes to `cut_lines`."""
        before, block = b"", self._first_block
        for following in self._later_blocks:
            yield block
            before, block = block, following
        body = block.rstrip(_PADDING)
        ended = any(end in block[len(body) :] for end in b"\r\n")
        recent = (before[-20_000:] + body[-200_000:]).splitlines()[-_LINES_BEFORE_THE_LAST:]
        lines = [blocks.decode(line) for line in recent]
        if (
            body
            and not blocks.overlong_line(body)
            and is_cut_off(self.layout, readers, lines, ended)
        ):
            cut_lines.append(lines[-1])
            yield body[: -len(recent[-1])]
        elif body:
            yield body + b"\n"


def _ahead(parser: BlockParser, pending: Iterator[bytes]) -> Iterator[Parsed | int]:
    """In order. A number is that of a line, within its block, that is too long."""

    def parse(block: bytes) -> Parsed | int:
        return blocks.overlong_line(block) or parser.parse(block)

    pool = ThreadPoolExecutor(_THREADS, "import")
    started: deque[Future[Parsed | int]] = deque()
    try:
        for block in filter(None, pending):
            started.append(pool.submit(parse, block))
            if len(started) > _BLOCKS_AHEAD:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
