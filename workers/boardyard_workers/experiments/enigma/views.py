# SPDX-License-Identifier: Apache-2.0
"""What Linux sees of a run, beside what really happened."""

from collections.abc import Iterator, Sequence

from boardyard_schemas.results import GraphEdge, GraphNode, GraphView
from boardyard_workers.experiments import TableView
from boardyard_workers.experiments.enigma.script import Entry, Identity
from boardyard_workers.experiments.enigma.service import Played, Saw, Sightings

_CALLS = ("read", "write", "create", "remove", "sync")
_MOST_CALLS_SHOWN, _MOST_GENERATIONS = 8, 8


def _short(name: int) -> str:
    return f"{name % 2**16:04x}"


def seen_and_real(played: Played, entry: int) -> TableView:
    identities = next(
        each.identities for each in reversed(played.entries[:entry]) if each.identities
    )
    sightings = played.during(entry)
    rows = []
    for image in sorted(identities, key=lambda each: _short(each.name)):
        own = sightings[sightings["disk"] == image.name]
        calls = own[(own["what"] == Saw.CALL) & (own["kind"] < len(_CALLS))]
        requests = own[own["what"] == Saw.REQUEST]
        blocks = int(calls["count"].sum())
        real = "The trustlet's own calls" if image.is_actual else "A recorded segment"
        rows.append(
            (
                _short(image.name),
                _told(calls),
                blocks,
                len(requests),
                real,
                blocks * image.is_actual,
            )
        )
    return TableView(
        title="One activity: what Linux sees, and what really happened",
        note="The first four columns are Linux's. A call names its file and its first block.",
        columns=("Disk", "Calls", "Blocks of data", "Requests", "Really", "Blocks really moved"),
        rows=tuple(rows),
    )


def _told(calls: Sightings) -> str:
    words = [
        f"{_CALLS[kind]} {file}" + f"@{start}" * (count > 0)
        for kind, file, start, count in calls[["kind", "file", "start", "count"]].tolist()
    ]
    more = len(words) - _MOST_CALLS_SHOWN
    return ", ".join(words[:_MOST_CALLS_SHOWN]) + f" and {more} more" * (more > 0) or "None"


def lineages(entries: Sequence[Entry]) -> GraphView:
    generations = [entry.identities for entry in entries if entry.identities][:_MOST_GENERATIONS]
    nodes = [
        GraphNode(
            id=_id(column, image.name),
            label=_short(image.name),
            column=column,
            group=f"Lineage {image.lineage + 1}",
            marked=bool(image.is_actual),
        )
        for column, images in enumerate(generations)
        for image in sorted(images, key=lambda each: (each.lineage, each.name))
    ]
    edges = [edge for n, images in enumerate(generations[1:], 1) for edge in _edges(n, images)]
    return GraphView(
        title="Lineages",
        note="A dashed line is a new name. Linux sees only that images with new names are alike, "
        "and cannot tell which of those came from which. An image with no "
        "line onwards was retired.",
        columns=("At first", *(f"Shuffle {n}" for n in range(1, len(generations)))),
        marked_as="The actual image",
        nodes=tuple(nodes),
        edges=tuple(edges),
    )


def _id(column: int, name: int) -> str:
    return f"{column}-{name:x}"


def _edges(column: int, images: Sequence[Identity]) -> Iterator[GraphEdge]:
    for image in images:
        yield GraphEdge(
            source=_id(column - 1, image.former_name),
            target=_id(column, image.name),
            dashed=image.name != image.former_name,
        )
