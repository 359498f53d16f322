# SPDX-License-Identifier: Apache-2.0
import pytest

from boardyard_lab.bare_metal import BareMetalProgram
from boardyard_lab.errors import BadRequestError


@pytest.mark.parametrize(("second", "entry", "told"), [(7, 0, "runs into"), (8, 16, "in none")])
def test_files_must_not_overlap_and_must_hold_the_entry(tmp_path, second, entry, told):
    (file := tmp_path / "file").write_bytes(bytes(8))
    with pytest.raises(BadRequestError, match=told):
        BareMetalProgram({0: file, second: file}, entry)
