# SPDX-License-Identifier: Apache-2.0
"""The `sti` command on prepared models, judged by onnxruntime and the tokenizers library."""

import json
import platform
import random
import subprocess
import unicodedata

import numpy as np
import onnxruntime
import pytest
from e2e.harness.onnx_bert import fused_graph, logits_of
from scipy.special import log_softmax
from tokenizers import BertWordPieceTokenizer
from workers.tests.sti.tiny import LETTERS, POSITIONS, WORDS, tiny_examples, write_tiny_model

from boardyard_workers.experiments.sti.preparation import Recipe, prepare
from boardyard_workers.experiments.sti.program import build_program

RECIPE = Recipe(widths=(0.5,), sentences=240)
AWKWARD = [
    *("", " ", "Très BON café, Straße ΟΔΟΣ İ", "这部电影很好。", "한국어 한", "мой фильм"),
    *("🎬\u200d👍", "a\0b\ufffd\u00adc\u2028d", "#film ##film a≠b"),
    *("a" * 100, "a" * 101, "good " * 5000),
]


class Prepared:
    """BERT is cased, and takes pairs. DistilBERT is neither."""

    def __init__(self, folder, kind):
        self.pairs = kind == "bert"
        self.folder = write_tiny_model(folder, kind, ("no", 'a "quote"', "ja ✓"), not self.pairs)
        self.training = tiny_examples(RECIPE.sentences, pairs=self.pairs)
        self.file = prepare(str(folder), self.training, RECIPE)
        self.tokenizer = BertWordPieceTokenizer(str(folder / "vocab.txt"), lowercase=not self.pairs)
        self.tokenizer.enable_truncation(POSITIONS)
        self.inputs = [each[:2] for each in tiny_examples(12, pairs=self.pairs, seed=1)]
        self._program = build_program(platform.machine())

    def run(self, action, *options, given=b"", file=None):
        command = [self._program, action, file or self.file, *map(str, options)]
        return subprocess.run(command, input=given, capture_output=True, timeout=120)

    def lines(self, action, *options, inputs=()):
        given = "".join(f"{a}\n" if b is None else f"{a}\t{b}\n" for a, b in inputs)
        done = self.run(action, *options, given=given.encode())
        assert done.returncode == 0, done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()]

    def logits(self, plan, *options, inputs=None):
        lines = self.lines("classify", "--plan", plan, *options, inputs=inputs or self.inputs)
        return np.array([each["logits"] for each in lines[1:-1]])

    def refusal(self, *words, **more):
        done = self.run(*words, **more)
        assert (done.returncode, done.stderr.count(b"\n")) == (2, 1), done
        return done.stderr.decode()


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    return {kind: Prepared(tmp_path_factory.mktemp(kind), kind) for kind in ("bert", "distilbert")}


@pytest.fixture(params=["bert", "distilbert"])
def each_kind(prepared, request):
    return prepared[request.param]


@pytest.fixture
def model(prepared):
    return prepared["distilbert"]


def test_at_32_bits_the_logits_are_onnxruntimes(each_kind):
    inputs = each_kind.inputs + [(text, None) for text in AWKWARD]
    session = onnxruntime.InferenceSession(fused_graph(each_kind.folder).SerializeToString())
    wanted = [logits_of(session, each_kind.tokenizer.encode(*each)) for each in inputs]
    assert np.abs(each_kind.logits("3x4@32", inputs=inputs) - wanted).max() < 1e-4


def test_token_ids_are_the_librarys(each_kind):
    choice = random.Random(1)
    assigned = [c for c in map(chr, range(0x110000)) if unicodedata.category(c) not in ("Cn", "Cs")]
    pools = [WORDS, LETTERS, [" ", "ing", "ly", ".", "\r"], choice.sample(assigned[32:], 3000)]

    def text():
        return "".join(choice.choice(choice.choice(pools)) for _ in range(choice.randrange(120)))

    inputs = [(each, None) for each in AWKWARD] + [("", ""), ("a " * 70, "b " * 70)]
    inputs += [(text(), choice.choice([None, text()])) for _ in range(1500)]
    found = each_kind.lines("tokenize", inputs=inputs)
    for given, tokens in zip(inputs, found, strict=True):
        wanted = each_kind.tokenizer.encode(*given)
        assert tokens["ids"] == wanted.ids, given
        assert tokens["second_at"] == wanted.type_ids.count(0)
        assert tokens["truncated"] == bool(wanted.overflowing)


def test_special_tokens_in_a_text_are_text(model):
    [tokens] = model.lines("tokenize", inputs=[("good [SEP] bad", None)])
    assert tokens["ids"] == model.tokenizer.encode("good [ SEP ] bad").ids


def test_kernels_threads_and_memory_change_no_bit_of_an_answer(each_kind):
    plan = "3x4@2,3,4,5,6,32,32,6,5,4,3,2"
    wanted = each_kind.logits(plan, "--kernels", "scalar", "--resident")
    for threads, kernels in enumerate(each_kind.lines("info")[0]["kernels"], start=1):
        assert (each_kind.logits(plan, "--kernels", kernels, "--threads", threads) == wanted).all()


def test_the_table_that_plans_go_by_is_what_the_engine_does(each_kind):
    held_out = [each[:2] for each in RECIPE.choose(each_kind.training)[: RECIPE.sentences // 6]]
    whole = log_softmax(each_kind.logits("3x4@32", inputs=held_out), axis=1)
    submodels = each_kind.lines("info")[0]["submodels"]
    assert len(submodels) == 3 * 2 * 6
    for each in submodels[:-1]:
        plan = "{depth}x{width}@{bits}".format(**each)
        given = log_softmax(each_kind.logits(plan, inputs=held_out), axis=1)
        divergence = (np.exp(whole) * (whole - given)).sum(axis=1).mean()
        assert divergence == pytest.approx(each["divergence"], rel=0.15, abs=1e-3), plan


def test_labels_keep_their_names(model):
    assert model.lines("info")[0]["labels"] == ["no", 'a "quote"', "ja ✓"]
    for answer in model.lines("classify", "--plan", "1x2@4", inputs=model.inputs)[1:-1]:
        assert answer["label"] == np.argmax(answer["logits"])
        assert answer["name"] == ("no", 'a "quote"', "ja ✓")[answer["label"]]


def test_reads_are_never_quicker_than_the_flash(model):
    options = ("--plan", "3x4@4", "--buffer-mib", 0, "--flash-mb-s", 5)
    plan, answer, _ = model.lines("classify", *options, inputs=model.inputs[:1])
    assert answer["read_bytes"] >= plan["plan"]["streamed_bytes"] > 3 * 128 * 1024 * 4 / 8
    assert answer["latency_ms"] >= answer["io_ms"] >= answer["read_bytes"] / 5e3 - 0.01


def test_each_method_plans_as_it_should_and_the_profile_is_kept(model, tmp_path):
    def plan(*options):
        # So slow that no load on this machine changes which plan is best.
        kept = ("--profile", tmp_path / "times", "--flash-mb-s", 0.5, "--tokens", 8)
        return model.lines("plan", *kept, *options)[0]["plan"]

    hopeless = plan("--deadline-ms", 0.01)
    assert (hopeless["meets_deadline"], hopeless["depth"]) == (False, 1)
    saved = (tmp_path / "times").read_bytes()

    needed = plan("--plan", "2x4@32", "--method", "load-exec")["predicted_ms"]
    serial = plan("--deadline-ms", needed + 0.01, "--method", "load-exec")
    elastic = plan("--deadline-ms", needed, "--buffer-mib", 0)
    assert serial["meets_deadline"]
    assert serial["depth"] * serial["width"] <= 8
    assert serial["working_bytes"] == serial["streamed_bytes"]
    assert (elastic["depth"], elastic["width"], elastic["meets_deadline"]) == (3, 4, True)
    assert plan("--method", "preload", "--bits", 6)["streamed_bytes"] == 0
    assert plan("--method", "std-pipeline", "--bits", 6)["buffer_bytes"] == 0
    assert (tmp_path / "times").read_bytes() == saved


def test_a_deadline_that_cannot_be_met_is_said_and_the_text_answered(model):
    done = model.run("classify", "--deadline-ms", 0.001, "--tokens", 4, given=b"good")
    assert b"cannot be met. The quickest plan takes" in done.stderr
    assert (done.returncode, done.stdout.count(b'"late":true,"logits"')) == (0, 1)


def test_input_reads_the_same_as_windows_saves_it(model):
    clean = model.run("tokenize", given=b"good film\nbad\tplot\n").stdout
    assert model.run("tokenize", given=b"\xef\xbb\xbfgood film\r\nbad\tplot").stdout == clean


def test_no_changed_byte_gives_a_wrong_answer(model, tmp_path):
    sound, damaged, choice = model.file.read_bytes(), tmp_path / "damaged.sti", random.Random(1)
    asking = ("classify", "--plan", "3x4@6", "--resident")
    wanted = json.loads(model.run(*asking, given=b"good").stdout.splitlines()[1])["logits"]
    noticed = 0
    for at in [*range(0, 260, 7), *choice.sample(range(len(sound)), 60)]:
        damaged.write_bytes(sound[:at] + bytes([sound[at] ^ 16]) + sound[at + 1 :])
        done = model.run(*asking, given=b"good", file=damaged)
        if done.returncode == 0:
            assert json.loads(done.stdout.splitlines()[1])["logits"] == wanted
        else:
            assert done.stderr.startswith(f"sti: {damaged}: ".encode())
            noticed += 1
        if sound[at]:  # and so no padding
            assert "shard file" in model.refusal("check", file=damaged)
    assert noticed > 30
    damaged.write_bytes(sound[:-1])
    assert f"should have {len(sound)}" in model.refusal("info", file=damaged)


@pytest.mark.parametrize(
    ("words", "given", "message"),
    [
        ("tokenize", b"good\ncaf\xe9\n", "line 2: The text is not UTF-8, at byte 4."),
        ("tokenize", b"\xed\xa0\x80", "not UTF-8"),
        ("tokenize", b"\xc0\xaf", "not UTF-8"),
        pytest.param("tokenize", b"a" * (2**20 + 1), "more than 1048576 bytes", id="long"),
        ("plan --plan 4x4@4", b"", "Give 1 to 3."),
        ("plan --plan 3x3@4", b"", "3 shards a layer. Give one of: 2, 4."),
        ("plan --plan 1x2@4,4,4", b"", "--plan is no plan."),
        ("plan --method preload --bits 8 --tokens 2", b"", "Give one of: 2, 3, 4, 5, 6, 32."),
        ("plan --working-mib 0.001 --buffer-mib 0 --tokens 2", b"", "Allow 0.0"),
        ("plan --deadline-ms nan", b"", "--deadline-ms is 'nan'."),
        ("plan --threads 1.5", b"", "Give a whole number."),
        ("plan --kernels mmx", b"", "scalar."),
        ("plan --threads", b"", "needs a value"),
        ("plan -threads 2", b"", "'-t' is no option."),
        ("plan --bits 4", b"", "--bits is for a baseline"),
        ("plan --resident --method preload", b"", "Leave one out."),
        ("answer", b"", "'answer' is no command."),
    ],
)
def test_bad_input_gets_one_clear_line(model, words, given, message):
    assert message in model.refusal(*words.split(), given=given)


def test_other_files_are_refused_and_left_as_they_are(model, tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("mine")
    assert "This is no shard file." in model.refusal("info", file=notes)
    assert "not a plain file" in model.refusal("info", file=tmp_path)
    assert "No such file" in model.refusal("info", file=tmp_path / "none")
    assert "This is not a profile." in model.refusal("plan", "--profile", notes)
    assert notes.read_text() == "mine"
