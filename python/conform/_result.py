import json
from html import escape
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ._library import write_run


class SuiteResult:
    """What a run found. It is true if nothing failed but what waivers or a baseline excuse.

    `record` is its run.json, and `subjects` is the list of subjects in that. In a notebook it shows the
    report, with each subject's error plot.
    """

    def __init__(self, passed: bool, summary: str, run_json: str) -> None:
        self._summary, self._run_json = summary, run_json
        self.record: dict[str, Any] = json.loads(run_json)
        self.subjects: list[dict[str, Any]] = self.record["subjects"]
        self.passed: bool = passed

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self._summary.rstrip()

    def _repr_html_(self) -> str:
        with TemporaryDirectory() as folder:
            self.write(folder)
            page = Path(folder, "report.html").read_text()
        # The frame keeps the page's style and scripts apart from the notebook's.
        return (
            f'<pre style="max-height: 20em; overflow: auto">{escape(repr(self))}</pre>'
            f'<iframe sandbox="allow-scripts" title="conform\'s report" srcdoc="{escape(page)}" '
            'style="width: 100%; height: 48em; border: 0; resize: vertical"></iframe>'
        )

    def assert_passed(self) -> None:
        """Raises AssertionError with the summary, unless it passed."""
        __tracebackhide__ = True
        if not self.passed:
            raise AssertionError(f"\n{self}")

    def write(self, folder: str | PathLike[str]) -> None:
        """Writes the files of conform's --out, and raises OSError where --out would refuse the folder."""
        write_run(self._run_json, folder)


class Result(SuiteResult):
    """What a check of one function found.

    `inputs` is the sum of `exact`, `within_ulp` and `failing`, and `exhaustive` says whether those are all
    that there are. `causes` counts the failing results by cause, `witnesses` has examples of each, and
    `diagnosis` names a fault model that explains them. `max_ulp` is the largest error, and `bound_used` is
    its share of what the contract allows.
    """

    def __init__(self, passed: bool, summary: str, run_json: str) -> None:
        super().__init__(passed, summary, run_json)
        subject = self.subjects[0]
        self.exhaustive: bool = subject["coverage"] == "exhaustive"
        self.inputs: int = subject["inputs"]
        self.exact: int = subject["exact"]
        self.within_ulp: int = subject["within_ulp"]
        self.undecided: int = subject.get("undecided", 0)
        self.failing: int = subject["failing"]
        self.max_ulp: float = subject["max_ulp"]
        self.bound_used: float = subject["bound_used"]
        self.causes: dict[str, int] = {
            name: n["failing"] for name, n in subject["causes"].items() if n["failing"]
        }
        self.witnesses: list[dict[str, Any]] = subject["witnesses"]
        self.diagnosis: str | None = subject.get("diagnosis", {}).get("text")


class ModelResult(SuiteResult):
    """What check_model found.

    `covered` names the ATen operators of which every call was judged, and `uncovered` the others, with a
    reason for each in `reasons`. An operator that only moves values is in neither. `failing` gives, for each
    operator that fails, the modules that make a failing call.
    """

    def __init__(
        self,
        passed: bool,
        summary: str,
        run_json: str,
        operators: dict[str, str],
        modules: dict[str, list[str]],
        reasons: dict[str, str],
    ) -> None:
        """`operators` and `modules` are by a subject's name."""
        super().__init__(passed, summary, run_json)
        self.reasons = dict(reasons)
        self.failing: dict[str, list[str]] = {}
        for subject in self.subjects:
            operator = operators[subject["subject"]]
            if subject["status"] in ("error", "skipped"):
                self.reasons.setdefault(operator, subject["note"])
            if subject["status"] == "fail":
                callers = [*self.failing.get(operator, []), *modules[subject["subject"]]]
                self.failing[operator] = list(dict.fromkeys(callers))
        self.uncovered: list[str] = sorted(self.reasons)
        self.covered: list[str] = sorted(
            {operators[each["subject"]] for each in self.subjects} - {*self.reasons}
        )
        notices = [
            f"{operator} fails, and is called by {', '.join(callers)}"
            for operator, callers in self.failing.items()
        ]
        notices += [
            f"Not covered: {operator}, because {self.reasons[operator]}" for operator in self.uncovered
        ]
        notices.append(f"Covered: {', '.join(self.covered)}")
        self.record["notices"] += notices
        self._run_json = json.dumps(self.record)
        verdict = f"{len(self.covered)} operators covered, {len(self.failing)} failing"
        verdict += f", {len(self.uncovered)} not covered"
        self._summary = "\n".join(
            [summary.rstrip(), "", *notices, "", f"{'PASS' if passed else 'FAIL'}  {verdict}"]
        )
