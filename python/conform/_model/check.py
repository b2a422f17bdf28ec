"""Runs a model once, and then checks each distinct call that it made."""

import json
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch

from .._arrays import Elements
from .._result import ModelResult
from .._suites import joined, list_subjects, run_suite
from .calls import Call, Recorder, Uncovered
from .exact import ExactCalls
from .source import PRELUDE
from .subjects import only_moves, subjects_of


def _write_suite(path: Path, subjects: list[dict[str, Any]]) -> str:
    """JSON is YAML too."""
    stated = [{key: value for key, value in each.items() if value is not False} for each in subjects]
    top = {"suite": "model", "language": "python", "prelude": PRELUDE, "source": "check_model's own choice"}
    path.write_text(json.dumps(top | {"subjects": stated}, indent=1))
    return f"--suite={path}"


class Coverage:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._names: dict[str, str] = {}  # by a subject's keys
        self._repeats: Counter[str] = Counter()
        self.subjects: list[dict[str, Any]] = []
        self.operators: dict[str, str] = {}  # by a subject's name, as are the modules
        self.modules: dict[str, dict[str, None]] = {}
        self.reasons: dict[str, str] = {}  # by operator

    def note(self, name: str, call: Call) -> None:
        self.operators[name] = str(call.operator)
        self.modules.setdefault(name, {})[call.module] = None

    def _name_for(self, subject: dict[str, Any], call: Call) -> str:
        key = json.dumps(subject)
        if key not in self._names:
            name = f"{call.operator} {subject.get('shape', '')}".strip()
            self._repeats[name] += 1
            name += f" #{self._repeats[name]}" if self._repeats[name] > 1 else ""
            try:
                list_subjects([_write_suite(self._folder / "one.yaml", [subject | {"name": name}])])
            except ValueError as refusal:
                raise Uncovered(str(refusal).partition(": ")[2]) from None
            self._names[key] = name
            self.subjects.append(subject | {"name": name})
        return self._names[key]

    def add(self, call: Call) -> None:
        try:
            for subject in subjects_of(call):
                self.note(self._name_for(subject, call), call)
        except Uncovered as reason:
            self.reasons.setdefault(str(call.operator), str(reason))


def _verify(folder: Path, name: str, format: str, pairs: list[Elements]) -> tuple[bool, str, str]:
    """The right values stand as the operands of a formula that changes nothing."""
    distinct = np.unique(np.concatenate(pairs), axis=0)
    np.savetxt(path := folder / "results.txt", distinct, f"%0{2 * distinct.itemsize}x")
    result = run_suite(["verify", "--formula=a", f"--format={format}", f"--subject={name}", str(path)])
    result.subjects[0]["contract"]["source"] = "exact, on the model's own operands; a is NumPy's answer"
    return result.passed, repr(result), json.dumps(result.record)


def check(model: Any, inputs: tuple[Any, ...], keywords: dict[str, Any], options: list[str]) -> ModelResult:
    exact = ExactCalls()
    recorder = Recorder(exact.watch)
    with torch.inference_mode(False), torch.no_grad(), recorder.following(model), recorder:
        model(*inputs, **keywords)
    if gpus := {each.device for call in recorder.calls for each in call.results} - {"cpu"}:
        options = [*options, f"--device={min(gpus).replace('cuda', 'hip' if torch.version.hip else 'cuda')}"]
    with TemporaryDirectory() as scratch:
        coverage = Coverage(folder := Path(scratch))
        for call in recorder.calls:
            if id(call) in exact.judged:
                coverage.note(exact.judged[id(call)], call)
            elif not only_moves(call):
                coverage.add(call)
        runs = [_verify(folder, *key, pairs) for key, pairs in exact.pairs.items() if sum(map(len, pairs))]
        summaries = [summary for passed, summary, _ in runs if not passed]
        if coverage.subjects:
            result = run_suite([_write_suite(folder / "model.yaml", coverage.subjects), *options])
            runs.insert(0, (result.passed, repr(result), result._run_json))
            summaries.append(repr(result))
    if not runs:
        raise ValueError(
            f"the model called nothing that conform can judge: {coverage.reasons or 'it only moves values'}"
        )
    modules = {name: list(each) for name, each in coverage.modules.items()}
    return ModelResult(
        all(run[0] for run in runs),
        "\n".join(summaries),
        joined(run[2] for run in runs),
        coverage.operators,
        modules,
        coverage.reasons,
    )
