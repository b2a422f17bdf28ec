import os
import signal
import subprocess

import ml_dtypes
import numpy as np
import pytest

import conform


@pytest.mark.parametrize("format", ["f16", "bf16"])
@pytest.mark.parametrize(
    "op, function",
    [
        ("add", np.add),
        ("mul", np.multiply),
        ("div", np.divide),
        ("sqrt", np.sqrt),
        ("lt", np.less),
        ("isnan", np.isnan),
    ],
)
def test_numpy_and_ml_dtypes_round_correctly(op, function, format):
    conform.check(function, op=op, format=format, quick=True).assert_passed()


def test_a_failure_has_counts_a_diagnosis_and_the_programs_reports(tmp_path):
    def chop(x):
        return (x.view(np.uint32) >> 16).astype(np.uint16).view(ml_dtypes.bfloat16)

    result = conform.check(chop, op="convert", from_="float32", format="bfloat16", quick=True)
    assert not result and result.exact + result.failing == result.inputs
    assert "wrong_neighbour" in result.causes and "rounding toward zero" in result.diagnosis
    with pytest.raises(AssertionError, match="FAIL  chop"):
        result.assert_passed()
    result.write(tmp_path / "ours")
    subprocess.run(["conform", "report", tmp_path / "ours", "--out", tmp_path / "theirs"], check=True)
    assert (tmp_path / "ours/report.html").read_bytes() == (tmp_path / "theirs/report.html").read_bytes()


def test_arrays_are_lent_and_not_copied():
    owners = []
    conform.check(lambda x: owners.append(x.flags.owndata) or -x, op="neg", format="f16").assert_passed()
    assert owners == [False]


def test_reductions():
    def check(function, op, **terms):
        return conform.check(function, op=op, format="f16", quick=True, **terms)

    def largest(x, k):
        indices = len(x) - 1 - np.argsort(x[::-1], kind="stable")[::-1][:k]
        return x[indices], indices

    check(lambda x: x.sum(dtype=np.float32).astype(np.float16), "sum", accumulator="f32").assert_passed()
    check(lambda x: np.argsort(x, kind="stable"), "argsort").assert_passed()
    check(largest, "topk").assert_passed()
    check(np.argmin, "argmin", nans="first").assert_passed()
    assert set(check(np.argmin, "argmin").causes) == {"nan_order"}
    assert "exact_sum_missed" in check(lambda x: x[:1000].sum(), "sum").causes


def test_mistakes_are_exceptions():
    with pytest.raises(ValueError, match="did you mean 'add'"):
        conform.check(np.add, op="ad", format="f16")
    with pytest.raises(ValueError, match="did you mean 'flush_inputs'"):
        conform.check(np.add, op="add", format="f16", flush_input=True)
    with pytest.raises(TypeError, match="returned float32"):
        conform.check(lambda x: -x.astype(np.float32), op="neg", format="f16")
    with pytest.raises(TypeError, match="1 elements"):
        conform.check(lambda x: x[:1], op="neg", format="f16")
    with pytest.raises(ZeroDivisionError):
        conform.check(lambda x: 1 // 0, op="neg", format="f16")


def test_an_interrupt_stops_the_check():
    with pytest.raises(KeyboardInterrupt):
        conform.check(lambda a, b: os.kill(os.getpid(), signal.SIGINT) or a + b, op="add", format="f16")


def test_torch():
    torch = pytest.importorskip("torch")
    result = conform.check(torch.add, op="add", format="bf16")
    assert result and result.inputs == 2**32
    conform.check(lambda x: x.to(torch.float16), op="convert", from_="f32", format="f16").assert_passed()
    conform.check(torch.lt, op="lt", format="f16", quick=True).assert_passed()
    conform.check(torch.sum, op="sum", format="bf16", quick=True).assert_passed()
    conform.check(torch.topk, op="topk", format="bf16", ties="any", quick=True).assert_passed()


def test_jax():
    jnp = pytest.importorskip("jax.numpy")
    conform.check(jnp.add, op="add", format="f16", quick=True).assert_passed()
    conform.check(jnp.less, op="lt", format="f16", quick=True).assert_passed()
    conform.check(
        jnp.argmax, op="argmax", format="f16", case="pattern=ties m=5 n=99 misalign=3"
    ).assert_passed()
