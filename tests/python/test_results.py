"""What the function returned is what is judged."""

import html
import re

import ml_dtypes
import numpy as np
import pytest

import conform


def check(function, op="neg", format="f16", **terms):
    return conform.check(function, op=op, format=format, quick=True, **terms)


def in_place(x):
    x.view(np.uint16)[:] ^= 0x8000
    return x


@pytest.mark.parametrize(
    "function",
    [
        lambda x: (-x).astype(">f2"),
        lambda x: (-x[::-1])[::-1],
        lambda x: np.repeat(-x, 2)[::2],
        lambda x: (-x).reshape(-1, 1),
        lambda x: tuple(-x) if len(x) < 99 else -x,
        lambda x: np.ma.array(-x),
        lambda x: np.frombuffer(b"\0" + (-x).tobytes(), np.float16, offset=1),
        in_place,
    ],
)
def test_right_values_pass_in_any_layout(function):
    check(function).assert_passed()


def test_the_other_byte_order_is_read_as_such():
    assert not check(lambda x: (-x).view(">f2"))
    swapped = np.dtype(ml_dtypes.bfloat16).newbyteorder()
    assert check(lambda x: (x.view(np.uint16) ^ 0x8000).byteswap().view(swapped), format="bf16")
    assert check(lambda x: np.sort(x).astype(">c8"), "sort", "c64", case="pattern=few n=9")


@pytest.mark.parametrize(
    "op, function, says",
    [
        ("neg", lambda x: (-x).tolist(), "returned float64"),
        ("neg", lambda x: (-x).view(np.uint16), "returned uint16"),
        ("neg", lambda x: -x[0], "1 elements"),
        ("neg", lambda x: (-x, x), "shape"),
        ("neg", lambda x: (-x).reshape(2, -1) if len(x) == 4 else -x, "shape"),
        ("neg", lambda x: None, "None"),
        ("neg", lambda x: np.ma.masked_invalid(-x), "masked"),
        ("isnan", lambda x: np.isnan(x) * 257, "returned int64"),
        ("argmax", lambda x: np.argmax(x) + 0.5, "needs integers"),
        ("topk", lambda x, k: np.sort(x)[::-1][:k], "two arrays"),
    ],
)
def test_anything_else_is_refused(op, function, says):
    with pytest.raises(TypeError, match=says):
        check(function, op)


@pytest.mark.parametrize("offset", [np.int64(2**32), np.int64(-(2**32)), np.uint64(2**63)])
def test_an_index_does_not_wrap(offset):
    result = check(
        lambda x: np.argmax(x).astype(offset.dtype) + offset, "argmax", case="pattern=ties m=5 n=9"
    )
    assert result.causes == {"bad_index": 5}


def test_a_reduction_that_changes_its_input_fails():
    assert check(lambda x: x.sort() or x, "sort", case="pattern=few n=99").causes == {"changed_input": 1}


@pytest.mark.parametrize("faulty", [lambda n: n % 8, lambda n: n == 1, lambda n: n > 2**20])
def test_every_kind_of_length_is_judged(faulty):
    result = check(lambda x: x if faulty(len(x)) else -x)
    assert not result and result.inputs == 2**16 and "with n = " in repr(result)


def test_a_notebook_shows_the_report_in_a_frame():
    result = conform.check(np.sqrt, op="sqrt", format="e4m3", name="<b>root</b>")
    page = html.unescape(re.search(r'srcdoc="([^"]*)"', result._repr_html_())[1])
    assert "<b>" not in result._repr_html_() and "&lt;b&gt;root" in page and "errorPlot" in page
