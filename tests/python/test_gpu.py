import pytest
from long_run import framework

import conform

torch = framework("torch")
if not torch.cuda.is_available():
    pytest.skip("there is no GPU", allow_module_level=True)
triton = pytest.importorskip("triton")
tl = pytest.importorskip("triton.language")


@triton.jit
def add_kernel(a, b, out, n, BLOCK: tl.constexpr):
    places = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = places < n
    tl.store(out + places, tl.load(a + places, mask=inside) + tl.load(b + places, mask=inside), mask=inside)


def triton_add(a, b):
    assert a.is_cuda
    out = torch.empty_like(a)
    add_kernel[(triton.cdiv(len(a), 1024),)](a, b, out, len(a), 1024)
    return out


def test_arrays_stay_on_the_gpu():
    result = conform.check(triton_add, op="add", format="f16", device="cuda:0")
    assert result and result.inputs == 2**32
    conform.check(torch.add, op="add", format="bf16", device="cuda:0").assert_passed()
    conform.check(torch.lt, op="lt", format="bf16", device="cuda:0", quick=True).assert_passed()
    conform.check(torch.sum, op="sum", format="bf16", device="cuda:0", quick=True).assert_passed()
    assert not conform.check(torch.sub, op="add", format="bf16", device="cuda:0", quick=True)
