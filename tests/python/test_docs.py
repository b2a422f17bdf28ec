"""Runs the manual's examples, page by page, in a folder that starts as a copy of examples/.

A block whose first line is a comment with a file's name is saved under it. A shell block is run line by
line, and each must exit with 0, or with N if it ends in "# exits with N". A Python block is run whole.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
# These set a machine up, and scripts/test has done so already.
SET_UP = re.compile(r"scripts/|sudo |pip |cmake ")


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name
)
def test_examples(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path, dirs_exist_ok=True)
    for language, block in re.findall(r"^```(\S*)\n(.*?)^```$", page.read_text(), re.M | re.S):
        if name := re.match(r"(?:#|//) ([\w.-]+\.\w+)\n", block):
            (tmp_path / name[1]).write_text(block)
        elif language == "python":
            subprocess.run([sys.executable, "-c", block], cwd=tmp_path, check=True)
        elif language == "sh":
            for line in block.replace("\\\n", "").splitlines():
                run_line(line, tmp_path)
        else:
            expect_transcript(block, tmp_path)


def run(command, folder):
    environment = {**os.environ, "LC_ALL": "C"}
    return subprocess.run(
        ["bash", "-c", command], cwd=folder, env=environment, capture_output=True, text=True
    )


def run_line(line, folder):
    if not SET_UP.match(line):
        status = re.search(r"# exits with (\d)$", line)
        done = run(line, folder)
        assert done.returncode == (int(status[1]) if status else 0), f"{line}\n{done.stdout}{done.stderr}"


def expect_transcript(block, folder):
    command, *lines = block.splitlines()
    assert command.startswith("$ "), f"no test runs this block:\n{block}"
    output = run(command[2:].removeprefix("build/"), folder).stdout
    for line in lines:
        assert line.strip() == "..." or line in output, f"{line}\nis not in\n{output}"
