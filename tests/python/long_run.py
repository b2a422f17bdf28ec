"""What only scripts/test --long asks for."""

import os
from importlib import import_module

import pytest

LONG_RUN = "CONFORM_TEST_LONG" in os.environ


def framework(name):
    if LONG_RUN:
        return import_module(name)
    return pytest.importorskip(name, reason=f"only scripts/test --long installs {name}")
