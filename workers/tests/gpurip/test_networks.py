# SPDX-License-Identifier: Apache-2.0
"""The built-in networks, users' own, and the reference on the CPU."""

from contextlib import suppress

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from boardyard_schemas.problems import BadInputError
from boardyard_workers.experiments.gpurip.networks import builtin, cpu, from_files
from boardyard_workers.experiments.gpurip.networks.param import read_layers, text_of

PARAM = """7767517
4 5
Input       in    0 1 x 0=3 1=3 2=2
Split       both  1 2 x a b
BinaryOp    a/sq  2 1 a b squares 0=2
InnerProduct fc   1 1 squares y 0=4 1=1 2=72
"""
HUGE = "7767517\n2 2\nInput in 0 1 x 0=2 1=2\nPadding pad 1 1 x y 0=25000 2=25000\n"
MATRIX = np.linspace(-1, 1, 72, dtype=np.float32).reshape(4, 18)
BIASES = np.arange(4, dtype=np.float32)
WEIGHTS = bytes(4) + MATRIX.tobytes() + BIASES.tobytes()


@pytest.fixture
def load(tmp_path):
    def load(param=PARAM, weights=WEIGHTS, shape=None):
        (tmp_path / "my net.param").write_bytes(param.encode() if type(param) is str else param)
        (tmp_path / "my net.bin").write_bytes(weights)
        return from_files(tmp_path / "my net.param", tmp_path / "my net.bin", shape)

    return load


@pytest.mark.parametrize(
    ("name", "shapes", "parameters"),
    [
        ("lenet", ((1, 28, 28), (10,)), 431_080),
        ("squeezenet", ((3, 227, 227), (1000,)), 1_235_496),
        ("mobilenet", ((3, 224, 224), (1000,)), 4_221_032),
    ],
)
def test_outputs_are_of_order_one_and_follow_the_input(tmp_path, name, shapes, parameters):
    network = builtin(name, 1, tmp_path)
    assert (network.input_shape, network.output_shape) == shapes
    tags = len(set(network.weights_ends) - {0})
    assert network.weights.stat().st_size == 4 * (parameters + tags)
    first, second = network.on_cpu(network.random_inputs(1, 2))
    assert 0.2 < np.sqrt(np.mean(first**2)) < 5
    assert np.median(np.abs(first - second)) > 0.01


def test_the_seed_decides_weights_and_inputs(tmp_path):
    a, b, c = (builtin("lenet", seed, tmp_path / str(n)) for n, seed in enumerate((1, 1, 2)))
    assert a.weights.read_bytes() == b.weights.read_bytes() != c.weights.read_bytes()
    assert np.array_equal(a.random_inputs(1, 2), b.random_inputs(1, 3)[:2])
    assert not np.array_equal(a.random_inputs(1, 1), a.random_inputs(2, 1))


def test_the_reference_agrees_with_numpy_on_a_file_from_windows(load):
    network = load(PARAM.replace("\n", "\r\n\r\n").encode("utf-8-sig"))
    inputs = network.random_inputs(3, 5)
    expected = (inputs**2).reshape(5, 18) @ MATRIX.T + BIASES
    assert np.allclose(network.on_cpu(inputs), expected, atol=1e-5)


def test_a_quoted_setting_keeps_its_spaces(tmp_path):
    (path := tmp_path / "a.param").write_text(PARAM.replace("2=72", '2=72 6="0w,  1h" 7=1,2.5'))
    assert read_layers(path)[-1].settings[2:] == ("2=72", '6="0w,  1h"', "7=1,2.5")


def test_layers_stand_alone_and_chain_by_their_blobs(load, tmp_path):
    square, connect = load().by_layer()
    assert (square.name, connect.name) == ("my_net-001-a_sq", "my_net-002-fc")
    assert [tensor.blob for tensor in square.inputs] == ["x", "x"]
    assert square.outputs == connect.inputs == [("squares", (2, 3, 3))]
    assert (square.weights, connect.weights) == (b"", WEIGHTS)
    alone = cpu.infer(connect.param, tmp_path / "my net.bin", np.ones((1, 2, 3, 3), np.float32))
    assert np.allclose(alone[0], MATRIX.sum(axis=1) + BIASES, atol=1e-5)


@pytest.mark.parametrize(
    ("given_", "complaint"),
    [
        ({"param": WEIGHTS}, "line 1: It does not begin with 7767517"),
        ({"param": ""}, "does not begin with 7767517"),
        ({"param": " " * (1 << 21)}, "larger than the limit"),
        ({"param": PARAM.rsplit("Inner")[0]}, "line 2: It announces 4 layers, but has 3"),
        ({"param": PARAM.replace("1 squares y", "1 z y")}, "line 6: fc reads the blob z"),
        ({"param": PARAM.replace("a b sq", "a a sq")}, "line 5: The blob a is read twice"),
        ({"param": PARAM.replace("squares y", "squares")}, "line 6: .* too few blobs"),
        ({"param": PARAM.replace("1=1 2=72", "1=1\0 2=72")}, r"line 6: .* has '1=1\\x00' where"),
        ({"param": PARAM.replace("2=72", "2=72 # scores")}, "line 6: .* has '#' where KEY=VALUE"),
        ({"param": PARAM.replace("2=72", "2= 72")}, "line 6: .* has '2=' where KEY=VALUE"),
        ({"param": PARAM.replace("2=72", "2=\N{MINUS SIGN}72")}, "line 6: .* where KEY=VALUE"),
        ({"param": HUGE, "weights": b""}, "y is empty, or takes over 2 GiB"),
        ({"param": PARAM.replace("1 2 x a b", "1 3 x a b c")}, "1 inputs, 2 outputs"),
        ({"param": PARAM.replace(" 0=3 1=3 2=2", "")}, "Its input has no shape"),
        ({"shape": (3, 9999, 9999)}, "at most 4,194,304 values"),
        ({"param": PARAM.replace("BinaryOp", "Magic")}, "Magic not exists"),
        ({"param": PARAM.replace("0=4 1=1", "0=0 1=1")}, "ncnn (crashes|cannot)|weights"),
        ({"weights": WEIGHTS[:-8]}, "weights are too few"),
        ({"weights": WEIGHTS + bytes(8)}, "8 bytes more than the layers take"),
    ],
)
def test_a_bad_model_is_refused(load, given_, complaint):
    with pytest.raises(BadInputError, match=complaint) as refusal:
        load(**given_)
    assert "my net.param" in str(refusal.value)


@settings(
    max_examples=200,
    deadline=None,
    derandomize=True,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.integers(0, len(PARAM)), st.integers(0, 8), st.text(max_size=6))
def test_a_changed_param_file_is_refused_or_reads_the_same_again(tmp_path, at, cut, text):
    path = tmp_path / "fuzzed.param"
    path.write_text(PARAM[:at] + text + PARAM[at + cut :])
    layers = None
    with suppress(BadInputError):
        layers = read_layers(path)
    if layers is not None:
        path.write_text(text_of(layers))
        assert read_layers(path) == layers
