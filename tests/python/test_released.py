"""Programs written from the manual of release 0.1.0 still work."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_its_c_program(tmp_path):
    build = (
        'cc -O3 -I"$0/examples" "$0/tests/released/check.c" $(pkg-config --cflags --libs conform) -o check'
    )
    subprocess.run(["sh", "-c", build, ROOT], cwd=tmp_path, check=True)
    done = subprocess.run(tmp_path / "check", capture_output=True, text=True)
    assert done.returncode == 0
    assert "all 4,294,967,296 inputs: exact" in done.stdout


def test_its_python_program(tmp_path):
    subprocess.run([sys.executable, ROOT / "tests/released/check.py"], cwd=tmp_path, check=True)
    assert "library,sqrt,sqrt,bf16,,rn,exhaustive,65536,65536," in (tmp_path / "run/results.csv").read_text()
