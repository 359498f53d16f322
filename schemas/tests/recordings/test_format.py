# SPDX-License-Identifier: Apache-2.0
import hashlib
import random
import stat

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from e2e.harness.recordings import template
from hypothesis import given
from hypothesis import strategies as st

from boardyard_schemas.base import Origin
from boardyard_schemas.problems import BadInputError
from boardyard_schemas.recordings import expressions, layout, signing
from boardyard_schemas.recordings.builder import RecordingBuilder
from boardyard_schemas.recordings.errors import DamageError
from boardyard_schemas.recordings.expressions import Named
from boardyard_schemas.recordings.layout import Kind
from boardyard_schemas.recordings.reader import Recording


@pytest.fixture
def data(tmp_path):
    return template(tmp_path / "template.rec").read_bytes()


def test_a_file_cut_anywhere_is_refused_at_its_end(data):
    for size in range(len(data)):
        with pytest.raises(DamageError, match=f"At offset {size} ") as caught:
            Recording(data[:size])
        assert caught.value.fault == "truncated"


def test_no_flipped_bit_goes_unnoticed(data):
    for offset in range(len(data)):
        garbled = bytearray(data)
        garbled[offset] ^= 1 << offset % 8
        with pytest.raises(DamageError) as caught:
            Recording(bytes(garbled))
        assert caught.value.offset <= max(offset, 12)


def test_dumps_are_packed_only_if_that_helps():
    noise, zeros = random.Random(1).randbytes(5000), bytes(1 << 20)
    built = RecordingBuilder("dumps", "gpurip", None, Origin.MODELLED)
    built.upload(0, noise)
    built.upload(0x10000, zeros)
    data = built.to_bytes()
    assert len(data) < 11_000
    assert [Recording(data).dump(ref) for ref in (1, 2)] == [noise, zeros]
    with pytest.raises(BadInputError, match="limit of 16,777,216"):
        built.upload(0, bytes(layout.MAX_DUMP_BYTES + 1))


def test_the_builder_writes_nothing_that_a_reader_would_refuse(tmp_path):
    built = RecordingBuilder("wrong", "gpurip", None, Origin.MODELLED)
    with pytest.raises(BadInputError, match="no variable sector yet"):
        built.event(Kind.WRITE, 0, "sector")
    built.event(Kind.WRITE, 0xFE, 1, bank=built.bank("small", None, 0x100))
    with pytest.raises(DamageError, match="outside its bank"):
        built.save(tmp_path / "wrong.rec")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1 + 2 * x", 13),
        ("(1 + 2) * x", 18),
        ("x - 2 - 1", 3),
        ("1 << 2 + 1", 8),
        ("x & 3 == 2", 0),
        ("1 | x ^ 2 & 3", 5),
        ("0 - 1", 2**64 - 1),
        ("~x & 0xF", 9),
        ("!!x + !x", 1),
        ("1 << 64", 0),
        ("x >> 0xffffffffffffffff", 0),
        ("x > 5 && x % 4 == 2 || 0", 1),
        ("1 || x / 0", None),
    ],
)
def test_expressions_mean_what_they_do_in_c(text, value):
    assert expressions.evaluate(expressions.parse(text), {Named("x"): 6}) == value


@pytest.mark.parametrize(
    "text", ["", "1 +", "(1", "1)", "1 2", "x.y", "010", str(2**64), "+".join("1" * 33), "é"]
)
def test_a_wrong_expression_is_refused(text):
    with pytest.raises(BadInputError, match="The expression"):
        expressions.parse(text)


_BINARY = [symbol for symbol, known in expressions.OPERATORS.items() if known.operands == 2]
_TERMS = st.recursive(
    st.one_of(st.integers(0, 2**64 - 1), st.just(Named("x"))).map(lambda term: [term]),
    lambda inner: st.one_of(
        st.builds(lambda a, symbol: [*a, symbol], inner, st.sampled_from("~!")),
        st.builds(lambda a, b, symbol: [*a, *b, symbol], inner, inner, st.sampled_from(_BINARY)),
    ),
    max_leaves=8,
)


@given(_TERMS)
def test_an_expression_reads_back_as_it_is_spelled(terms):
    assert expressions.parse(expressions.spell(terms)) == terms


def test_a_signature_is_as_the_format_says_and_covers_every_byte(tmp_path, data):
    key, path = signing.new_key(), tmp_path / "signed.rec"
    public = signing.public_hex(key)
    signing.sign(Recording(data), path, key)
    signed = path.read_bytes()
    assert signed[:-64] == data + b"SIGNED\0\0" + bytes.fromhex(public)
    verifier = Ed25519PublicKey.from_public_bytes(bytes.fromhex(public))
    verifier.verify(signed[-64:], hashlib.sha512(signed[:-64]).digest())

    def state(content, trusted=(public,)):
        return signing.check_signature(Recording(content), trusted).state

    assert (state(data), state(signed), state(signed, ())) == ("unsigned", "trusted", "unknown_key")
    other = RecordingBuilder("other", "log", None, Origin.MODELLED).to_bytes()
    assert state(other + signed[len(data) :]) == "invalid"
    for offset in (-1, -70):
        garbled = bytearray(signed)
        garbled[offset] ^= 1
        assert state(bytes(garbled)) == "invalid"
    signing.sign(Recording.open(path), path, signing.new_key())
    assert (path.stat().st_size, state(path.read_bytes())) == (len(signed), "unknown_key")


def test_keys_are_kept_private_and_read_as_people_save_them(tmp_path):
    key, path = signing.new_key(), tmp_path / "key.pem"
    signing.save_key(key, path)
    with pytest.raises(FileExistsError):
        signing.save_key(signing.new_key(), path)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    public, pem = signing.public_hex(signing.load_key(path)), signing.public_pem(key)
    (tmp_path / "key.pub").write_text(pem.replace("\n", "\r\n"), "utf-16")
    given = (pem, public.upper(), tmp_path / "key.pub")
    assert {signing.load_public(form) for form in given} == {signing.public_hex(key)}
    with pytest.raises(BadInputError, match="no Ed25519 public key"):
        signing.load_public(path)
