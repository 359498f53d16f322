# SPDX-License-Identifier: Apache-2.0
"""What the `sti` command prints."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from pydantic import BaseModel

Span = tuple[float, float]
"""Milliseconds from the start of an inference."""


class Submodel(BaseModel):
    depth: int
    width: int
    bits: int
    accuracy: float


class Info(BaseModel):
    layers: int
    heads: int
    max_tokens: int
    labels: list[str]
    importance: list[list[float]]
    submodels: list[Submodel]


class Plan(BaseModel):
    spec: str
    depth: int
    width: int
    bits: list[list[int]]
    preloaded: list[list[bool]]
    meets_deadline: bool
    predicted_ms: float
    buffer_bytes: int
    streamed_bytes: int
    working_bytes: int
    kernels: str
    direct_io: bool


class Reading(BaseModel):
    io: Span | None


class Layer(Reading):
    compute: Span


class Inference(BaseModel):
    label: int
    logits: list[float]
    tokens: int
    truncated: bool
    latency_ms: float
    io_ms: float
    compute_ms: float
    stall_ms: float
    read_bytes: int
    embedding: Reading
    layers: list[Layer]


class _Opening(BaseModel):
    plan: Plan


class _Closing(BaseModel):
    peak_rss_bytes: int


@dataclass(frozen=True)
class Classified:
    opening: bytes
    inferences: list[Inference]
    peak_rss_bytes: int

    @classmethod
    def read(cls, path: Path) -> Self:
        opening, *lines, closing = path.read_bytes().splitlines()
        return cls(
            opening,
            [Inference.model_validate_json(line) for line in lines],
            _Closing.model_validate_json(closing).peak_rss_bytes,
        )

    @property
    def plan(self) -> Plan:
        """Only of a run with a profile, since a pinned plan has no forecast."""
        return _Opening.model_validate_json(self.opening).plan
