# SPDX-License-Identifier: Apache-2.0
import pytest

from boardyard_lab.errors import LabError
from boardyard_lab.virtual.bridge.layout import check_devices
from boardyard_lab.virtual.devices import DEVICES
from bridge_models import Doorbell


@pytest.mark.parametrize(
    "wrong", [{"name": "doorbell"}, {"name": "a,b"}, {"size": 0}, {"regions": {"x": range(9999)}}]
)
def test_devices_that_do_not_fit_a_board_are_refused(wrong):
    other = type("Other", (Doorbell,), {"name": "other"})
    check_devices((*DEVICES, Doorbell, other))
    with pytest.raises(LabError):
        check_devices((Doorbell, type("Wrong", (other,), wrong)))
