# SPDX-License-Identifier: Apache-2.0
"""Every table, whichever module declares it."""

import pkgutil
from importlib import import_module

from sqlalchemy import MetaData

from boardyard_backend import store
from boardyard_backend.store.rows import Row


def whole_schema() -> MetaData:
    for module in pkgutil.iter_modules(store.__path__, f"{store.__name__}."):
        if module.name.endswith("tables"):
            import_module(module.name)
    return Row.metadata
