# SPDX-License-Identifier: Apache-2.0
"""Finds a model's files, and refuses a model that STI cannot run before they are downloaded."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pydantic import AliasChoices, BaseModel, Field, PositiveInt, RootModel, ValidationError

from boardyard_lab.debian import Progress
from boardyard_schemas.problems import problems_of
from boardyard_workers.experiments.sti.hub import NotOnHubError, download
from boardyard_workers.experiments.sti.preparation.recipe import PreparationError

DIMENSION_STEP = 32
MAX_DIMENSION = 8192
MAX_LAYERS = 24
MAX_SHARDS = 16
MAX_LABELS = 256

_CONFIG, _TOKENIZER_CONFIG = "config.json", "tokenizer_config.json"
_ADDED_TOKENS = "added_tokens.json"
_WEIGHTS, _VOCABULARY = "model.safetensors", "vocab.txt"
_Settings = TypeVar("_Settings", bound=BaseModel)


class _Kind(BaseModel):
    model_type: str = "unnamed"
    architectures: list[str] | None = None


class Config(BaseModel):
    """Under BERT's names or DistilBERT's."""

    model_type: str
    layers: PositiveInt = Field(validation_alias=AliasChoices("num_hidden_layers", "n_layers"))
    heads: PositiveInt = Field(validation_alias=AliasChoices("num_attention_heads", "n_heads"))
    hidden: PositiveInt = Field(validation_alias=AliasChoices("hidden_size", "dim"))
    neurons: PositiveInt = Field(validation_alias=AliasChoices("intermediate_size", "hidden_dim"))
    activation: str = Field("gelu", validation_alias=AliasChoices("hidden_act", "activation"))
    layer_norm_eps: float = Field(1e-12, gt=0, lt=1)
    position_embedding_type: str = "absolute"
    is_decoder: bool = False
    problem_type: str | None = None
    id2label: dict[int, str] = {}


class Casing(BaseModel):
    do_lower_case: bool = True
    strip_accents: bool | None = None
    tokenize_chinese_chars: bool = True
    do_basic_tokenize: bool = True
    tokenizer_class: str = "BertTokenizer"
    added_tokens_decoder: dict[int, object] = {}
    """By id. BERT's special tokens are among them."""


@dataclass(frozen=True)
class Source:
    name: str
    folder: Path
    config: Config
    casing: Casing

    @property
    def weights(self) -> Path:
        return self.folder / _WEIGHTS

    @property
    def vocabulary(self) -> Path:
        return self.folder / _VOCABULARY

    @property
    def files(self) -> list[Path]:
        paths = (self.folder / name for name in (_CONFIG, _TOKENIZER_CONFIG))
        return [*filter(Path.exists, paths), self.weights, self.vocabulary]

    def refusal(self, problem: str) -> PreparationError:
        return PreparationError(f"{self.name}: {problem}")


def describe(model: str) -> Source:
    """Its weights and vocabulary may not be there yet."""
    folder = _fetch(model, _CONFIG, _TOKENIZER_CONFIG, _ADDED_TOKENS)
    kind = _read(model, folder / _CONFIG, _Kind)
    made_for = (kind.architectures or ["ForSequenceClassification"])[0]
    if kind.model_type not in ("bert", "distilbert") or "SequenceClassification" not in made_for:
        found = kind.architectures[0] if kind.architectures else f"{kind.model_type} model"
        fix = "Give a BERT or DistilBERT that was trained to classify a sentence or a pair."
        raise PreparationError(f"{model}: This is a {found}. {fix}")
    cased = folder / _TOKENIZER_CONFIG
    casing = _read(model, cased, Casing) if cased.exists() else Casing()
    if (folder / _ADDED_TOKENS).exists():  # where they used to be saved
        added = _read(model, folder / _ADDED_TOKENS, RootModel[dict[str, int]]).root
        by_id = casing.added_tokens_decoder | {number: name for name, number in added.items()}
        casing = casing.model_copy(update={"added_tokens_decoder": by_id})
    source = Source(model, folder, _read(model, folder / _CONFIG, Config), casing)
    if oddity := _unsupported(source.config, casing):
        raise source.refusal(f"STI cannot run this model: {oddity}. Choose another.")
    return source


def locate(model: str, progress: Progress) -> Source:
    source = describe(model)
    if not (source.weights.is_file() and source.vocabulary.is_file()):
        progress(f"Fetching {model}")
        _fetch(model, _WEIGHTS, _VOCABULARY, revision=source.folder.name)
    for path in (source.weights, source.vocabulary):
        if not path.is_file():
            fix = "Save the model and its tokenizer with save_pretrained, as safetensors."
            raise source.refusal(f"It has no {path.name}. {fix}")
    return source


def _unsupported(config: Config, casing: Casing) -> str | None:
    step = DIMENSION_STEP * config.heads
    is_wordpiece = re.fullmatch("(Distil)?BertTokenizer(Fast)?", casing.tokenizer_class)
    oddities = {
        f"its activation is {config.activation}, not gelu": config.activation != "gelu",
        "its positions are not absolute": config.position_embedding_type != "absolute",
        "it is a decoder": config.is_decoder,
        f"it is for {config.problem_type}": config.problem_type
        not in (None, "single_label_classification"),
        f"it has more than {MAX_LAYERS} layers": config.layers > MAX_LAYERS,
        f"it has more than {MAX_SHARDS} heads": config.heads > MAX_SHARDS,
        f"its hidden and FFN sizes are not multiples of {DIMENSION_STEP} for each head": bool(
            config.hidden % step or config.neurons % step
        ),
        "its layers are too large": max(config.hidden, config.neurons // config.heads)
        > MAX_DIMENSION,
        "its tokenizer is not BERT's": not (is_wordpiece and casing.do_basic_tokenize),
    }
    return next((oddity for oddity, holds in oddities.items() if holds), None)


def _read(model: str, path: Path, settings: type[_Settings]) -> _Settings:
    try:
        return settings.model_validate_json(path.read_text(encoding="utf-8-sig", errors="replace"))
    except OSError as error:
        problem = f"{error.strerror}. Give a folder that save_pretrained wrote."
    except ValidationError as error:
        problem = problems_of(error, settings)[0].describe()
    raise PreparationError(f"{model}: {path.name}: {problem}")


def _fetch(model: str, *names: str, revision: str | None = None) -> Path:
    """With the hub out of reach, what its cache has will do."""
    folder = Path(os.path.expanduser(model))  # noqa: PTH111 (Path's raises for an unknown user)
    if os.path.isdir(folder):  # noqa: PTH112 (and for too long a name)
        return folder
    try:
        return download(model, "model", names, revision)
    except NotOnHubError as error:
        raise PreparationError(
            f"{model}: This is no folder on the lab host, and the Hugging Face hub did not give "
            f"such a model: {error}. Check the name, or download the model to a folder."
        ) from error
