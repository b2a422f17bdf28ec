import numpy as np
import pytest

import conform


def test_two_functions_that_agree_pass():
    assert conform.check(np.negative, against=lambda a: a * np.float16(-1), format="f16").passed


def test_each_input_that_differs_is_counted():
    result = conform.check(lambda a, b: a + b, against=np.subtract, format="e2m1")
    assert not result.passed and "any_binary" in str(result) and "differs" in str(result)
    one = conform.check(np.abs, against=lambda a: np.where(a == 3, -a, np.abs(a)), op="abs", format="f16")
    assert one.failing == 1 and "the subject is right" in str(one)


def test_a_second_function_that_raises_is_heard():
    def broken(a):
        raise KeyError("second")

    with pytest.raises(KeyError, match="second"):
        conform.check(np.negative, against=broken, format="f16")
    with pytest.raises(TypeError, match="second function"):
        conform.check(np.negative, against="-a", format="f16")
