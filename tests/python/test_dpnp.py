"""The dpnp catalogue, on Intel's OpenCL driver for CPUs."""

import csv
import os
import subprocess
import sys

from long_run import framework

PLANTED = """
language: python
format: f16
prelude: import dpnp
subjects:
  - {name: right, op: neg, code: dpnp.negative(a)}
  - {name: one input, op: neg, code: "dpnp.where(a == 3, a, -a)"}
"""


def conform(folder, *arguments, **environment):
    command = [sys.executable, "-m", "conform", *arguments]
    return subprocess.run(command, cwd=folder, env=os.environ | environment, capture_output=True, text=True)


def results(folder, *arguments, statuses=(0, 1)):
    done = conform(folder, *arguments, "--quick", "--out", "run")
    assert done.returncode in statuses, done.stdout + done.stderr
    with open(folder / "run/results.csv") as file:
        return {row["subject"]: row for row in csv.DictReader(file)}


def test_without_dpnp_one_message_says_what_to_install(tmp_path):
    (tmp_path / "dpctl.py").write_text("raise ModuleNotFoundError('dpctl')")
    done = conform(tmp_path, "--suite", "dpnp")
    assert done.returncode == 2
    assert (done.stdout + done.stderr).count("pip install dpnp intel-opencl-rt") == 1


def test_the_catalogue_runs_on_the_real_library(tmp_path):
    framework("dpnp")
    rows = results(tmp_path, "--suite", "dpnp", "--format", "f16", statuses=(0, 1, 3))
    for name, row in rows.items():
        # docs/findings.md has the driver's crash.
        assert row["status"] in ("pass", "fail") or ("radixsort" in name and "crashed" in row["note"]), row
    for name in ("tensor.top_k largest", "dpnp.argsort mergesort", "dpnp.sum with a dtype"):
        assert rows[name]["status"] == "pass"


def test_a_planted_fault_has_its_count_and_a_script(tmp_path):
    framework("dpnp")
    (tmp_path / "s.yaml").write_text(PLANTED)
    rows = results(tmp_path, "--suite", "s.yaml")
    assert [(row["inputs"], row["failing"]) for row in rows.values()] == [("65536", "0"), ("65536", "1")]
    assert rows["right"]["note"] == "called plainly, with strided operands, in place"
    assert conform(tmp_path, "repro", "run", "one input").returncode == 0
    (script,) = tmp_path.glob("run/repro/*.py")
    driver = {"OCL_ICD_FILENAMES": f"{sys.prefix}/lib/libintelocl.so"}
    done = subprocess.run([sys.executable, script], env=os.environ | driver, capture_output=True, text=True)
    assert done.stderr == "got 0x4200, want 0xc200\n"


def test_a_fault_planted_in_a_sort_has_its_count(tmp_path):
    framework("dpnp")
    (tmp_path / "s.yaml").write_text(
        "language: python\nprelude: import dpnp, itertools; calls = itertools.count()\nsubjects:\n"
        "  - {name: third row, op: argsort, format: f16,\n"
        "     code: 'dpnp.argsort(x)[:: -1 if next(calls) == 2 else 1]'}\n"
    )
    (row,) = results(tmp_path, "--suite", "s.yaml", "--case", "pattern=shuffled m=5 n=37").values()
    assert (row["inputs"], row["failing"]) == ("5", "1")
