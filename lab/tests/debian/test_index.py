# SPDX-License-Identifier: Apache-2.0
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from boardyard_lab.debian.index import Index
from boardyard_lab.errors import LabError

REST = "Version: 1\nFilename: f\nSize: 1\nSHA256: 0\nDescription: x\n Depends: decoy\n"


def index(**fields):
    return Index("\n".join(f"Package: {name}\n{text}\n{REST}" for name, text in fields.items()))


def names(packages):
    return [package.name for package in packages]


def test_closure_follows_choices_virtual_names_and_cycles():
    packages = index(
        app="Pre-Depends: base:any (>= 2)\nDepends: big | base,\n gone | small, mailer",
        base="Depends: app",
        big="Section: x",
        small="Recommends: big",
        post="Provides: mailer (= 1)",
    )
    assert names(packages.closure(["app"])) == ["app", "base", "post", "small"]


def test_left_out_package_takes_its_own_needs_with_it():
    packages = index(app="Depends: perl-base", **{"perl-base": "Depends: gone"})
    assert names(packages.closure(["app"], without=["perl*"])) == ["app"]
    with pytest.raises(LabError, match="no package gone"):
        packages.closure(["app"])


@given(st.lists(st.sampled_from(["Package: a", "Depends: ", "Size: ", REST, *"a|,( \n"])))
def test_any_text_gives_packages_or_a_clear_error(pieces):
    with suppress(LabError):
        assert Index("Package: a\n" + "".join(pieces)).closure(["a"])
