# SPDX-License-Identifier: Apache-2.0
"""A Flink job that stays up, and is fed the same events turn after turn."""

import shutil
import socket
import struct
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import numpy as np
from events import BATCH_EVENTS, WINDOW_EVENTS, WINDOW_MS, Sums

from boardyard_lab.builds import cached_build, run_tool
from boardyard_lab.debian import Progress
from boardyard_lab.errors import LabError
from boardyard_workers.experiments.streambox.wire import TIME

SOURCES = Path(__file__).parent / "flink"
WINDOWING = ("window_all", "keyed", "sql", "chained", "tuned")
"""The formulations in which Flink puts each event into its window."""
# The quickest of those tried. The path of an event is deeper than the JIT inlines by default.
JVM_OPTIONS = (
    *("-Xms1g", "-Xmx1g", "-XX:+UseParallelGC"),
    *("-XX:+UseTransparentHugePages", "-XX:+AlwaysPreTouch"),
    *("-XX:MaxInlineLevel=30", "-XX:InlineSmallCode=10000"),
    *("-Xlog:disable", "-Xlog:all=warning:stderr"),  # stdout is for the sums
)
PATIENCE_S = 120
HEADER = struct.Struct("<4q")


@dataclass(frozen=True)
class Formulation:
    name: str
    """One of those in WinSum.java."""
    parallelism: int


def build(progress: Progress) -> str:
    """The class path."""
    if missing := [name for name in ("java", "javac", "mvn") if not shutil.which(name)]:
        raise LabError(
            f"Flink needs {' and '.join(missing)} on PATH. Install JDK 17 and Maven: "
            "Debian's packages are openjdk-17-jdk-headless and maven."
        )

    def fetch(out: Path) -> None:
        progress("Fetching Flink with Maven")
        shutil.copy(SOURCES / "pom.xml", out)
        goal = ("dependency:copy-dependencies", "-DoutputDirectory=jars")
        run_tool(["mvn", "--batch-mode", "--quiet", *goal], cwd=out, with_stderr=True)

    jars = cached_build("flink", [SOURCES / "pom.xml"], fetch) / "jars" / "*"

    def compile_into(out: Path) -> None:
        run_tool(["javac", "--release", "17", "-cp", jars, "-d", out, *SOURCES.glob("*.java")])

    return f"{cached_build('flink-winsum', [SOURCES], compile_into)}:{jars}"


class Job:
    def __init__(self, links: list[socket.socket], results: IO[bytes], file: Path) -> None:
        self._links, self._results = links, results
        self._events = np.asarray(np.memmap(file, "<i4", "r")).reshape(-1, 3)
        self._windows, self._windows_done = len(self._events) // WINDOW_EVENTS, 0

    def turn(self, *, from_memory: bool = False) -> tuple[float, Sums]:
        """The seconds from the first batch's sending to the last window's sum, and the sums."""
        first, sums = self._windows_done, {}
        with ThreadPoolExecutor() as pool:
            start = time.perf_counter()
            feeders = [pool.submit(self._feed, n, from_memory) for n in range(len(self._links))]
            for _ in range(self._windows):
                if not (line := self._results.readline()):
                    raise ConnectionError("its output ended")
                start_ms, total = map(int, line.split())
                sums[start_ms // WINDOW_MS - first] = total
            seconds = time.perf_counter() - start
        for feeder in feeders:
            feeder.result()
        self._windows_done += self._windows
        return seconds, sums

    def _feed(self, nth: int, from_memory: bool) -> None:
        """The links take the batches in turn. A watermark is just before a link's next event."""
        link, events = self._links[nth], self._events
        base_ms, step = self._windows_done * WINDOW_MS, BATCH_EVENTS * len(self._links)
        for at in range(nth * BATCH_EVENTS, len(events), step):
            batch = events[at : at + BATCH_EVENTS]
            is_last = at + step >= len(events)
            next_ms = self._windows * WINDOW_MS if is_last else int(events[at + step, TIME])
            place = at * batch[0].nbytes if from_memory else -1
            link.sendall(HEADER.pack(batch.nbytes, base_ms, base_ms + next_ms - 1, place))
            if not from_memory:
                link.sendall(batch.data.cast("B"))


@contextmanager
def started(class_path: str, formulation: Formulation, file: Path) -> Iterator[Job]:
    """Each job has a JVM of its own, so that no other's types spoil what the JIT inlines."""
    folder = file.parent
    log = folder / f"flink-{formulation.name}.log"
    with ExitStack() as stack:
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        listener.settimeout(PATIENCE_S)
        results, printed = map(stack.enter_context, socket.socketpair())
        results.settimeout(PATIENCE_S)
        java = ["java", *JVM_OPTIONS, f"-Djava.io.tmpdir={folder}", "-cp", class_path, "WinSum"]
        arguments = (formulation.name, formulation.parallelism, listener.getsockname()[1], file)
        with printed, log.open("wb") as errors:
            jvm = subprocess.Popen(
                [*java, *map(str, arguments)], stdout=printed.fileno(), stderr=errors
            )
        stack.enter_context(jvm)
        stack.callback(jvm.kill)
        try:
            links = [
                stack.enter_context(listener.accept()[0]) for _ in range(formulation.parallelism)
            ]
            for link in links:
                link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                link.settimeout(PATIENCE_S)
            yield Job(links, stack.enter_context(results.makefile("rb")), file)
        except (ConnectionError, TimeoutError) as error:
            raise LabError(f"Flink failed ({error}):\n{log.read_text()[:4000]}") from error
