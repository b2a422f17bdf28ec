import json
import os
import pickle
import signal
import subprocess

import ml_dtypes
import numpy as np
import pytest
from long_run import framework

import conform
from conform import _library
from conform._dlpack import Loan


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
    # A shell starts a background job with this signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        conform.check(lambda a, b: os.kill(os.getpid(), signal.SIGINT) or a + b, op="add", format="f16")


def test_a_signals_own_exception_is_raised():
    def expire(*_):
        raise TimeoutError

    before = signal.signal(signal.SIGALRM, expire)
    try:
        # Most of these land in conform's own code, between two calls.
        for delay in range(1, 9):
            with pytest.raises(TimeoutError):
                signal.setitimer(signal.ITIMER_REAL, delay / 50)
                conform.check(np.maximum, op="max_nan", format="bf16")
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)


@pytest.mark.parametrize("kind", [KeyError, SystemExit, GeneratorExit, StopIteration])
def test_operands_outlive_the_check(kind):
    kept = []

    def broken(x):
        kept.append((x, x.tobytes()))
        if len(x) > 2**20:
            raise kind("mine")
        return -x

    with pytest.raises(kind, match="mine") as caught:
        conform.check(broken, op="neg", format="f16", quick=True)
    assert "array(" in str(caught.getrepr(showlocals=True, funcargs=True))
    assert all(x.tobytes() == then for x, then in kept)


def test_bound_used_is_the_share_of_the_allowed_error():
    def one_step_high(x):
        return np.where(x == 4, np.float16(2 + 2**-9), np.sqrt(x))

    assert conform.check(
        one_step_high, op="sqrt", format="f16", ulp=4, quick=True
    ).bound_used == pytest.approx(0.25)


def test_formats_may_be_dtypes():
    # ml_dtypes' float8_e4m3 has infinities, and conform's e4m3 has none.
    small = [(ml_dtypes.float8_e4m3fn, "e4m3"), (ml_dtypes.float8_e4m3, "e4m3ieee")]
    for source, name in [(np.float16, "f16"), (np.dtype(">f2"), "f16"), *small]:
        result = conform.check(np.float32, op="convert", from_=source, format=np.float32, quick=True)
        assert result and result.record["subjects"][0]["from"] == name
    for format in (None, 16, np.floating, np.bool_):
        with pytest.raises((TypeError, ValueError), match="format"):
            conform.check(np.negative, op="neg", format=format)


def test_a_keyword_gives_one_term():
    for terms in ({"round": "rn; ulp 9"}, {"ulp": "1, any_zero"}, {"any_zero": ""}, {"round_": "rz"}):
        with pytest.raises(ValueError):
            conform.check(np.sqrt, op="sqrt", format="f16", **terms)
    assert conform.check(np.argmax, op="argmax", format="f16", case="pattern=ties, m=5, n=9").inputs == 5


def test_writing_spares_what_a_folder_holds(tmp_path):
    result = pickle.loads(pickle.dumps(conform.check(np.negative, op="neg", format="f16", quick=True)))
    (tmp_path / "checkpoint.json").write_text("unfinished")
    result.write(tmp_path)
    assert (tmp_path / "checkpoint.old.json").read_text() == "unfinished"
    assert json.loads((tmp_path / "run.json").read_text()) == result.record
    (tmp_path / "results.csv").write_text("a,result\n")
    with pytest.raises(OSError, match="results.csv"):
        result.write(tmp_path)
    assert (tmp_path / "results.csv").read_text() == "a,result\n"


@pytest.mark.parametrize(
    "op, format, options, operands, scalars, results",
    [
        ("FMA", "half", "", "a float16 n, b float16 n, c float16 n", "", "out float16 n"),
        ("convert", "e4m3", "from tf32", "a float32 n", "", "out float8_e4m3fn n"),
        ("ltu", "bf16", "", "a bfloat16 n, b bfloat16 n", "", "out bool n"),
        ("isinf_sign", "f16", "", "a float16 n", "", "out int32 n"),
        ("dot", "f32", "from bf16", "a bfloat16 n, b bfloat16 n", "", "out float32 1"),
        ("topk", "c64", "", "a complex64 n", "k", "out complex64 k, indices int32 k"),
        ("iota", "u32", "", "", "n", "out uint32 n"),
        ("fill_random", "f32", "", "", "n key offset low high", "out float32 n"),
    ],
)
def test_the_library_gives_the_signature(op, format, options, operands, scalars, results):
    said = _library.signature(op, format, options)
    sides = [", ".join(" ".join(array[:3]) for array in side) for side in (said.operands, said.results)]
    assert sides == [operands, results]
    assert (said.op, said.device, said.scalars) == (op.lower(), "cpu", scalars.split())


def test_a_signature_is_never_cut_short():
    text = _library.ffi.new("char[]", 64)
    assert _library._library.conform_signature(b"add", b"f16", b"", text, len(text)) == _library.BAD_INPUT
    assert b"the signature needs" in _library.ffi.string(text)


@pytest.mark.parametrize("dtype", ["uint8", "int64", "float16", "complex64"])
def test_a_loan_is_a_dlpack_tensor(dtype):
    lent = np.arange(7).astype(dtype)
    borrowed = np.from_dlpack(Loan(lent.ctypes.data, len(lent), dtype, "cpu"))
    assert borrowed.dtype == dtype and np.array_equal(borrowed, lent) and np.shares_memory(borrowed, lent)
    assert [Loan(0, 1, dtype, name).__dlpack_device__() for name in ("cuda:3", "hip:0")] == [(2, 3), (10, 0)]


def test_torch():
    torch = framework("torch")
    result = conform.check(torch.add, op="add", format="bf16")
    assert result and result.inputs == 2**32
    conform.check(lambda x: x.to(torch.float16), op="convert", from_="f32", format="f16").assert_passed()
    conform.check(torch.lt, op="lt", format="f16", quick=True).assert_passed()
    conform.check(torch.sum, op="sum", format="bf16", quick=True).assert_passed()
    conform.check(torch.topk, op="topk", format="bf16", ties="any", quick=True).assert_passed()
    conform.check(
        torch._neg_view, op="neg", format=torch.float16, any_nan_bits=True, quick=True
    ).assert_passed()
    with pytest.raises(TypeError, match="not on cpu"):
        conform.check(lambda x: x.to("meta"), op="neg", format="f16", framework="torch")


def test_jax():
    jnp = framework("jax").numpy
    conform.check(jnp.add, op="add", format="f16", quick=True).assert_passed()
    with pytest.raises(TypeError, match="jax_enable_x64"):
        conform.check(lambda x: x.astype(jnp.float16), op="convert", from_="f64", format=jnp.float16)
    conform.check(jnp.less, op="lt", format="f16", quick=True).assert_passed()
    conform.check(
        jnp.argmax, op="argmax", format="f16", case="pattern=ties m=5 n=99 misalign=3"
    ).assert_passed()


def test_a_function_that_wanted_tensors_is_told_how_to_get_them():
    with pytest.raises(AttributeError) as raised:
        conform.check(lambda x: x.float(), op="neg", format="f16")
    assert 'framework="torch"' in raised.value.__notes__[0]
