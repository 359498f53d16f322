# SPDX-License-Identifier: Apache-2.0
import pytest


class Shelf:
    """Gives a lab recordings and devices."""

    def __init__(self, lab):
        self.lab = lab

    def post(self, path, name, content, by=None, **more):
        new = {"blob": self.lab.upload(content), "name": name, **more}
        return (by or self.lab.admin).post(path, json=new)

    def add(self, file, by=None, **more):
        """Returns the recording's path in the API."""
        made = self.post("/recordings", file.name, file.read_bytes(), by, **more)
        assert made.status_code == 201, made.text
        return f"/recordings/{made.json()['id']}"

    def sign(self, content):
        return self.lab.worker.post("/signatures", json={"blob": self.lab.upload(content)})


@pytest.fixture(scope="module")
def lab(open_lab, tmp_path_factory):
    with open_lab(tmp_path_factory.mktemp("recordings")) as lab:
        yield lab


@pytest.fixture(scope="module")
def shelf(lab):
    return Shelf(lab)


@pytest.fixture(scope="module")
def people(lab):
    return lab.person("ann"), lab.person("bob")
