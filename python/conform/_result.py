import json
from os import PathLike
from typing import Any

from ._library import write_run


class Result:
    """What a check found. It is true if nothing failed but what waivers or a baseline excuse."""

    def __init__(self, passed: bool, summary: str, run_json: str) -> None:
        self._summary, self._run_json = summary, run_json
        self.record: dict[str, Any] = json.loads(run_json)
        subject = self.record["subjects"][0]
        self.passed: bool = passed
        self.exhaustive: bool = subject["coverage"] == "exhaustive"
        self.inputs: int = subject["inputs"]
        self.exact: int = subject["exact"]
        self.within_ulp: int = subject["within_ulp"]
        self.failing: int = subject["failing"]
        self.max_ulp: float = subject["max_ulp"]
        self.bound_used: float = subject["bound_used"]
        self.causes: dict[str, int] = {
            name: n["failing"] for name, n in subject["causes"].items() if n["failing"]
        }
        self.witnesses: list[dict[str, Any]] = subject["witnesses"]
        self.diagnosis: str | None = subject.get("diagnosis", {}).get("text")

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self._summary.rstrip()

    def assert_passed(self) -> None:
        __tracebackhide__ = True
        if not self.passed:
            raise AssertionError(f"\n{self}")

    def write(self, folder: str | PathLike[str]) -> None:
        """Writes the files of conform's --out, and raises OSError where --out would refuse the folder."""
        write_run(self._run_json, folder)
