"""Suites, run quietly from Python."""

import json
import os
from collections.abc import Iterable, Sequence
from typing import Any

from ._host import Host
from ._result import SuiteResult


def list_subjects(arguments: Sequence[str]) -> list[tuple[str, str]]:
    """The name and the operation of each subject that a run with these options would take."""
    return [(name, label) for name, label in json.loads(Host().ask(["list", *arguments])[1]["subjects"])]


def run_suite(arguments: Sequence[str], only: int = 0) -> SuiteResult:
    """With `only`, just the subject at that place in the list, counting from 1."""
    passed, heard = Host().ask(arguments, only)
    return SuiteResult(passed, heard["summary"], heard["run.json"])


def joined(runs: Iterable[str]) -> str:
    """The run.json of one run that has the subjects of all these, which are parts of one suite."""
    first, *others = map(json.loads, runs)
    whole: dict[str, Any] = first
    for run in others:
        for subject in run["subjects"]:
            preamble = run["preambles"][subject["preamble"]]
            if preamble not in whole["preambles"]:
                whole["preambles"].append(preamble)
            whole["subjects"].append(subject | {"preamble": whole["preambles"].index(preamble)})
        whole["notices"] += [notice for notice in run["notices"] if notice not in whole["notices"]]
        whole["seconds"] += run["seconds"]
    return json.dumps(whole)


def options_of(**options: Any) -> list[str]:
    """Keywords as the program's options. None and False are left out."""
    words = []
    for name, value in options.items():
        if value is not None and value is not False:
            text = os.fsdecode(value) if isinstance(value, os.PathLike) else value
            words.append(f"--{name}" if value is True else f"--{name}={text}")
    return words
