# SPDX-License-Identifier: Apache-2.0
import time

from boardyard_lab.deadline import Deadline


def test_a_paused_deadline_does_not_run():
    deadline = Deadline(1)
    with deadline.paused():
        time.sleep(1.1)
        assert not deadline.overdue_s
    assert 0 < deadline.remaining_s <= 1
