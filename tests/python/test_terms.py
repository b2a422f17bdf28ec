"""Domains, mixed formats, formula bounds and profiles as keywords."""

import ml_dtypes
import numpy as np
import pytest
from numpy.typing import NDArray

import conform


def test_a_domain_holds_the_floats_that_name_its_ends() -> None:
    low, high = np.float32(0.1), np.float32(0.1001)
    met: list[NDArray[np.float32]] = []

    def negate(a: NDArray[np.float32]) -> NDArray[np.float32]:
        met.append(np.unique(a))
        return -a

    result = conform.check(negate, op="neg", format="f32", domain={"a": (low, high)}, quick=True)
    values = np.unique(np.concatenate(met))
    assert result.passed
    assert (values[0], values[-1]) == (low, high)
    assert result.inputs == len(values) == high.view(np.int32) - low.view(np.int32) + 1


def test_each_operand_comes_in_its_own_dtype() -> None:
    def scale(a: NDArray[np.generic], b: NDArray[np.int8]) -> NDArray[np.float32]:
        assert (a.dtype, b.dtype) == (ml_dtypes.float8_e4m3fn, np.int8)
        return a.astype(np.float32) * b.astype(np.float32)

    result = conform.check(scale, op="mul", format="f32", operands=("e4m3", np.int8), quick=True)
    assert result.passed
    assert result.inputs == 2**16


def test_bounds_come_from_a_formula_or_a_profile() -> None:
    # The sine of a is less than a by under a^3 / 6, and by over a^3 / 7.
    for divisor, passes in (6, True), (7, False):
        bound = f"a^3 / {divisor}"
        result = conform.check(
            np.copy, op="sin", format="f16", abs_error=bound, domain="a=[0.1,1]", quick=True
        )
        assert result.passed == passes
    with pytest.raises(ValueError, match="has no table for f16"):
        conform.check(np.sin, op="sin", format="f16", profile="cuda")
