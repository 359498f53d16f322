# SPDX-License-Identifier: Apache-2.0
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from boardyard_lab.driving.console_text import KernelMessageFilter, last_lines

WANTED = st.sampled_from([b"MARK", b"ER 0\r\n", b"[root@pi ~]# ", b"\x1b[6n", b"[ OK ]", b"[1.5] "])
MESSAGES = st.sampled_from(
    [b"", b"[    1.234567] eth0: up\r\n", b"[12345.000001] a [    1.000000] b # \xff\r\n"]
)


@given(st.lists(st.tuples(MESSAGES, WANTED)), st.lists(st.integers(0, 300)))
def test_only_kernel_messages_are_removed_wherever_reads_are_cut(pieces, cuts):
    stream = b"".join(message + wanted for message, wanted in pieces)
    reads = [stream[start:end] for start, end in pairwise([0, *sorted(cuts), None])]
    assert b"".join(map(KernelMessageFilter().feed, reads)) == b"".join(w for _, w in pieces)


def test_a_message_that_never_ends_does_not_hold_the_console_back():
    text = b"[    1.000000] " + b"x" * 5000
    assert KernelMessageFilter().feed(text) == text


@given(st.binary())
def test_last_lines_cannot_control_a_terminal(noise):
    text = last_lines(noise + b"\n\x1b[2Jend\r\n\r\n")
    assert text.split("\n")[-1] == "end"
    assert not set(text) & set("\x1b\r\x07\x9b")
