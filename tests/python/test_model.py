import pytest
from long_run import framework

import conform

torch = framework("torch")


class Block(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.norm = torch.nn.LayerNorm(24)
        self.project = torch.nn.Linear(24, 8)
        self.first = torch.nn.Tanh()
        self.second = torch.nn.ReLU(inplace=True)

    def forward(self, x):
        keep = torch.arange(8) < 6
        return self.second(self.first(self.project(self.norm(x))) * 0.3).masked_fill(~keep, 0)


def check(model):
    return conform.check_model(model.bfloat16(), torch.ones(3, 24, dtype=torch.bfloat16), quick=True)


def test_a_right_model_is_covered_and_passes():
    result = check(Block())
    result.assert_passed()
    assert not result.uncovered
    names = {operator.split(".")[1] for operator in result.covered}
    assert names == {"arange", "lt", "bitwise_not", "native_layer_norm", "addmm", "tanh", "mul", "relu_"}


def test_a_right_convolutional_model_passes():
    layers = [torch.nn.Conv2d(2, 3, 3), torch.nn.BatchNorm2d(3), torch.nn.MaxPool2d(2), torch.nn.AvgPool2d(2)]
    with torch.backends.mkldnn.flags(enabled=False):
        result = conform.check_model(
            torch.nn.Sequential(*layers).bfloat16().eval(), torch.ones(1, 2, 10, 10).bfloat16(), quick=True
        )
    result.assert_passed()
    assert len(result.covered) == 4 and not result.uncovered


def test_a_router_is_covered():
    result = conform.check_model(
        lambda x: x.topk(2).values.sort(descending=True), torch.ones(3, 40), quick=True
    )
    result.assert_passed()
    assert len(result.subjects) == 3 and not result.uncovered


class Fault(torch.utils._python_dispatch.TorchDispatchMode):
    """Spoils one operator's result, wherever it is called from."""

    def __init__(self, operator, spoil):
        super().__init__()
        self.operator, self.spoil = operator, spoil

    def __torch_dispatch__(self, operator, types, arguments=(), keywords=None):
        result = operator(*arguments, **keywords or {})
        return self.spoil(result, *arguments) if str(operator) == self.operator else result


@pytest.mark.parametrize(
    "operator, spoil, module",
    [
        ("aten.tanh.default", lambda y, x: torch.where(x == 0.75, -y, y), "first"),
        ("aten.addmm.default", lambda y, bias, x, w: y - x[:, -1:] * w[-1:], "project"),
        ("aten.lt.Scalar", lambda y, x, limit: x <= limit, "Block"),
    ],
)
def test_a_planted_fault_is_named_with_its_module(operator, spoil, module, tmp_path):
    with Fault(operator, spoil):
        result = check(Block())
    assert not result.passed and result.failing == {operator: [module]}
    result.write(tmp_path)
    assert f"{operator} fails, and is called by {module}" in (tmp_path / "report.html").read_text()
    assert ",fail," in (tmp_path / "results.csv").read_text()


def test_an_operator_that_was_not_judged_is_not_covered():
    result = conform.check_model(lambda x: torch.digamma(x).neg(), torch.ones(2).half(), quick=True)
    assert (result.covered, result.uncovered) == (["aten.neg.default"], ["aten.digamma.default"])
