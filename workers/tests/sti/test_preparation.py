# SPDX-License-Identifier: Apache-2.0
import json

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file
from workers.tests.sti.tiny import tiny_examples, write_tiny_model

from boardyard_workers.experiments.sti.preparation import (
    Example,
    PreparationError,
    Recipe,
    prepare,
)
from boardyard_workers.experiments.sti.preparation.checkpoint import read_transformer
from boardyard_workers.experiments.sti.preparation.judging import importances
from boardyard_workers.experiments.sti.preparation.narrowing import ordered, repaired
from boardyard_workers.experiments.sti.preparation.quantising import Quantiser
from boardyard_workers.experiments.sti.preparation.source import describe
from boardyard_workers.experiments.sti.preparation.vocabulary import Vocabulary

QUICK = Recipe(widths=(), bits=(4,), sentences=24)
EXAMPLES = tiny_examples(40)


@pytest.fixture
def folder(tmp_path):
    return write_tiny_model(tmp_path / "my model")


def model_and_batches(folder):
    source = describe(str(folder))
    model = read_transformer(source)
    vocabulary = Vocabulary(source, len(model.embeddings.words))
    return model, *(vocabulary.encode(tiny_examples(100, seed=n), 64)[0] for n in (1, 2))


def change_weights(folder, change):
    weights = load_file(folder / "model.safetensors")
    save_file(change(weights), folder / "model.safetensors")


def test_it_is_cached_by_content_and_tells_its_progress(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("BOARDYARD_CACHE", str(tmp_path / "cache"))
    told = []
    first = prepare(str(folder), EXAMPLES, QUICK, told.append)
    assert {line[:3] for line in told} >= {"1/3", "2/3", "3/3"}
    told.clear()
    moved = folder.rename(tmp_path / "elsewhere")
    assert (prepare(str(moved), EXAMPLES, QUICK, told.append), told) == (first, [])
    assert prepare(str(moved), tiny_examples(40, seed=5), QUICK) != first

    for name in ("vocab.txt", "config.json"):
        text = (moved / name).read_text(encoding="utf-8")
        (moved / name).write_text(text, encoding="utf-8-sig", newline="\r\n")
    change_weights(moved, lambda w: {k.replace("Norm.weight", "Norm.gamma"): w[k] for k in w})
    again = prepare(str(moved), EXAMPLES, QUICK)
    assert again != first
    assert again.read_bytes() == first.read_bytes()


def test_ordering_changes_nothing_and_with_repair_makes_a_narrow_layer_better(folder):
    model, fitting, other = model_and_batches(folder)
    hidden, unseen = model.embeddings(fitting), model.embeddings(other)

    def mended(narrow, wanted):
        inner = narrow.activate(hidden, fitting)
        return repaired(narrow, inner, wanted - narrow.add_to(hidden, inner), fitting)

    for whole in model.layers[0]:
        inner = whole.activate(hidden, fitting)
        in_order, wanted = ordered(whole, inner, fitting), whole.add_to(hidden, inner)
        front, back = in_order.with_shards(slice(2)), in_order.with_shards(slice(2, None))
        unchanged, best, *worse = (
            np.square(each(unseen, other) - whole(unseen, other)).mean()
            for each in (in_order, mended(front, wanted), front, mended(back, wanted))
        )
        assert unchanged < 1e-10 < best < min(worse)


def test_a_shard_matters_only_as_far_as_its_coarse_form_differs(folder):
    model, batch, _ = model_and_batches(folder)
    coarse = read_transformer(describe(str(folder))).layers
    coarse[1][0].reader[2] *= 0.9
    coarse[1][1].writer[:, 3] *= -1
    found = np.array(list(importances(model, coarse, batch)))
    assert np.argwhere(found > 1e-9).tolist() == [[1, 2], [1, 3]]
    assert found[1, 3] > found[1, 2]


def test_each_bit_helps_outliers_are_kept_and_plain_rounding_is_beaten():
    generator = np.random.default_rng(1)
    weights = generator.normal(size=(2, 96, 64)).astype(np.float32)
    weights[1, 5, 7], weights[0, 9] = 40, 0
    mixing = generator.normal(size=(64, 64)) * np.geomspace(1, 0.01, 64)[:, None]
    inputs = (generator.normal(size=(2, 4000, 64)) @ mixing).astype(np.float32)
    quantiser, errors = Quantiser(weights, inputs[:, :2000]), []

    def error(decoded):
        return np.square(inputs[:, 2000:] @ (decoded - weights).swapaxes(1, 2)).mean()

    for bits in range(2, 7):
        found = quantiser.at(bits)
        assert len(found.dictionary) == 2**bits
        assert 0 < np.count_nonzero(found.excess) <= 0.0011 * weights.size
        assert found.weights()[1, 5, 7] == pytest.approx(40, rel=0.05)
        entries = found.scales[..., None] * found.dictionary
        nearest = found.dictionary[np.abs(weights[..., None] - entries).argmin(axis=3)]
        errors.append(error(found.weights()))
        assert errors[-1] < error(np.where(found.excess, weights, nearest * found.scales)) / 2
    assert errors == sorted(errors, reverse=True)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"model_type": "roberta"}, "This is a roberta model. Give a BERT or DistilBERT"),
        ({"architectures": ["DistilBertForMaskedLM"]}, "This is a DistilBertForMaskedLM."),
        ({"activation": "relu"}, "its activation is relu"),
        ({"n_heads": 8}, "not multiples of 32 for each head"),
        ({"n_layers": 48}, "more than 24 layers"),
        ({"n_layers": 4}, "It lacks the weights distilbert.transformer.layer.3"),
        ({"n_layers": 2}, "more layers than config.json"),
        ({"hidden_dim": 512}, r"has the shape \[256, 128\]"),
        ({"dim": "wide"}, "config.json: .*dim"),
        ({"problem_type": "regression"}, "it is for regression"),
    ],
)
def test_a_model_that_cannot_run_is_refused(folder, config, message):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | config))
    with pytest.raises(PreparationError, match=f"my model: .*{message}"):
        prepare(str(folder), EXAMPLES, QUICK)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("config.json", None, "config.json: No such file"),
        ("config.json", b"{", "config.json: "),
        ("model.safetensors", None, "It has no model.safetensors."),
        ("model.safetensors", b"version https://git-lfs", "model.safetensors is damaged"),
        ("vocab.txt", b"good\nbad\n", "vocab.txt is not this model's"),
        ("vocab.txt", b"[UNK]\n[CLS]\n[SEP]\n", "vocab.txt is not this model's"),
        ("added_tokens.json", b'{"covid": 500}', "has added tokens"),
        ("tokenizer_config.json", b'{"added_tokens_decoder": {"500": {}}}', "has added tokens"),
        ("vocab.txt", b"caf\xe9", "not UTF-8"),
        ("tokenizer_config.json", b'{"tokenizer_class": "BertJapaneseTokenizer"}', "not BERT's"),
    ],
)
def test_a_missing_or_damaged_file_is_named(folder, name, content, message):
    (folder / name).unlink(missing_ok=True)
    if content:
        (folder / name).write_bytes(content)
    with pytest.raises(PreparationError, match=message):
        prepare(str(folder), EXAMPLES, QUICK)


def test_unusable_weights_and_data_are_refused(folder):
    with pytest.raises(PreparationError, match="only 5 training rows"):
        prepare(str(folder), EXAMPLES[:5], QUICK)
    with pytest.raises(PreparationError, match="no class 2"):
        prepare(str(folder), [Example("good", None, 2)] * 30, QUICK)
    for value in (np.nan, 1e30):
        change_weights(folder, lambda w, v=value: w | {"classifier.bias": np.float32([0, v])})
        with pytest.raises(PreparationError, match=r"classifier\.bias holds NaN, or absurdly"):
            prepare(str(folder), EXAMPLES, QUICK)


def test_half_precision_weights_are_read(folder):
    wanted = read_transformer(describe(str(folder))).layers[2][1].reader
    change_weights(folder, lambda w: {name: w[name].astype(np.float16) for name in w})
    found = read_transformer(describe(str(folder))).layers[2][1].reader
    np.testing.assert_allclose(found, wanted, atol=1e-3)
