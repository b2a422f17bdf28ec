"""Shards, resuming, waivers and baselines work from Python as they do from the program."""

import json
import shutil
import subprocess

import ml_dtypes
import numpy as np
import pytest

import conform


def negate(wrong_from=None):
    """Gives the next code for the inputs from `wrong_from` up to 2."""

    def function(x):
        bits = x.view(np.uint16)
        wrong = (bits >= (wrong_from or 0x4000)) & (bits < 0x4000)
        return ((bits ^ 0x8000) + wrong).view(np.float16)

    return function


def check(function, **options):
    return conform.check(function, op="neg", format="f16", quick=True, name="negate", **options)


def verdict(record):
    keys = "status coverage inputs exact failing causes digest".split()
    subject = record["subjects"][0]
    return {key: subject[key] for key in keys}, [witness["a"] for witness in subject["witnesses"]]


def merge(*folders, out):
    return subprocess.run(["conform", "merge", *folders, "--out", out], capture_output=True, text=True)


def test_merged_shards_are_the_whole_check(tmp_path):
    folders = [tmp_path / f"shard {i}, of three" for i in range(3)]
    parts = [
        check(negate(0x3C00), shard=shard, revision="one", out=folder)
        for shard, folder in zip([(0, 3), [1, 3], "2/3"], folders, strict=True)
    ]
    assert sum(part.inputs for part in parts) == 2**16 and not any(part.exhaustive for part in parts)
    assert sum(part.failing for part in parts) == 1024
    assert merge(*folders, out=tmp_path / "merged").returncode == 1
    merged = json.loads((tmp_path / "merged/run.json").read_text())
    assert verdict(merged) == verdict(check(negate(0x3C00)).record)
    check(negate(), shard=(2, 3), revision="two", out=tmp_path / "mended")
    refused = merge(*folders[:2], tmp_path / "mended", out=tmp_path / "mixed")
    assert refused.returncode == 2 and "not shards of one run" in refused.stderr


class Chop:
    """Truncates f32 to bf16, with a rare fault, and is interrupted once it has had `most` inputs."""

    def __init__(self, most=float("inf")):
        self.most, self.inputs = most, 0

    def __call__(self, x):
        if self.inputs > self.most:
            raise KeyboardInterrupt
        self.inputs += len(x)
        bits = x.view(np.uint32)
        return ((bits >> 16).astype(np.uint16) ^ (bits & 0xFFFF == 5)).view(ml_dtypes.bfloat16)


def test_an_interrupted_check_goes_on_unless_its_code_changed(tmp_path):
    # The shard is two of the scheduler's smallest work items.
    def convert(function, **options):
        return conform.check(
            function,
            op="convert",
            from_="f32",
            format="bf16",
            round="rz",
            shard=(1, 128),
            name="chop",
            **options,
        )

    whole, rest = Chop(), Chop()
    wanted = convert(whole, revision="one")
    with pytest.raises(KeyboardInterrupt):
        convert(Chop(whole.inputs - wanted.inputs / 4), out=tmp_path / "same", revision="one")
    shutil.copytree(tmp_path / "same", tmp_path / "changed")
    resumed = convert(rest, out=tmp_path / "same", revision="one", resume=True)
    assert not resumed and verdict(resumed.record) == verdict(wanted.record)
    assert rest.inputs < whole.inputs - wanted.inputs / 4
    assert json.loads((tmp_path / "same/run.json").read_text()) == resumed.record
    anew = Chop()
    assert "started over" in repr(convert(anew, out=tmp_path / "changed", revision="two", resume=True))
    assert anew.inputs == whole.inputs


def test_a_waiver_excuses_so_many_failures_and_no_more(tmp_path):
    waivers = tmp_path / "known.yaml"
    waivers.write_text(
        "waivers: [{subject: negate, failing: 1024, reason: known, ticket: T-1, expires: 2099-01-01}]"
    )
    waived = check(negate(0x3C00), waivers=waivers)
    waived.assert_passed()
    assert waived and waived.failing == 1024
    with pytest.raises(AssertionError, match="FAIL"):
        check(negate(0x3BFF), waivers=str(waivers)).assert_passed()


def test_a_baseline_excuses_what_got_no_worse(tmp_path):
    assert not check(negate(0x3C00), out=tmp_path)
    assert check(negate(0x3C00), baseline=tmp_path).passed
    assert check(negate(), baseline=tmp_path).passed
    with pytest.raises(AssertionError, match="Since the baseline"):
        check(negate(0x3BFF), baseline=tmp_path).assert_passed()


@pytest.mark.parametrize(
    "options, says",
    [
        ({"shard": (0, 2)}, "revision"),
        ({"shard": (2, 2), "revision": "one"}, "shard"),
        ({"shard": (0, 1, 2), "revision": "one"}, "shard"),
        ({"resume": True, "revision": "one"}, "out"),
        ({"waivers": "absent.yaml"}, "absent.yaml"),
        ({"baseline": "absent"}, "absent"),
        ({"out": ""}, "empty"),
        ({"out": "run; ulp 9"}, "cannot be"),
        ({"out": "run "}, "cannot be"),
        ({"revision": "one; ulp 9"}, "cannot be"),
    ],
)
def test_bad_options_are_refused_before_any_call(options, says, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ValueError, match=says):
        check(pytest.fail, **options)
    assert not list(tmp_path.iterdir())
