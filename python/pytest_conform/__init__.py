"""A pytest plugin that makes a test of each subject of a suite.

pytest loads it in every project, so it imports conform only when it is used.
"""

import re
import shlex
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import pytest

# The options that choose subjects. The others are for the run alone.
_CHOOSING = ("--format", "--op", "--subject")


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("conform")
    group.addoption(
        "--conform",
        action="append",
        default=[],
        metavar="SUITE",
        help="test each subject of a suite: numpy, torch, jax, cpu, cuda, hip or a file; may be repeated",
    )
    group.addoption(
        "--conform-options",
        default="",
        metavar="OPTIONS",
        help="conform's own options for every suite, as in --conform-options='--format bf16 --quick'",
    )
    group.addoption("--conform-waivers", metavar="FILE", help="known faults, which become expected failures")
    group.addoption(
        "--conform-out",
        metavar="DIR",
        help="write conform's report there, in a folder for each suite if there are several",
    )


class SubjectFailed(Exception):
    """Its text is conform's summary of the subject."""


class SubjectTest(pytest.Item):
    def __init__(self, *, arguments: list[str], place: int, **keywords: Any) -> None:
        super().__init__(**keywords)
        self._arguments, self._place = arguments, place
        self.record: dict[str, Any] | None = None

    def runtest(self) -> None:
        from conform._suites import run_suite

        result = run_suite(self._arguments, self._place)
        self.record = {"place": self._place, "suite": result.record["suite"], "run": result._run_json}
        subject = result.subjects[0]
        if subject["status"] == "skipped":
            pytest.skip(subject["note"])
        if subject["status"] == "waived":
            pytest.xfail(subject["note"])
        if subject["status"] != "pass":
            raise SubjectFailed(repr(result))

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, SubjectFailed | ValueError):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


def _subject_tests(collector: pytest.Collector, suite: str) -> Iterator[SubjectTest]:
    from conform._suites import list_subjects

    config = collector.config
    options = shlex.split(config.getoption("conform_options"))
    if refused := [word for word in options if re.match(r"--(out|baseline|resume|shard|waivers)\b", word)]:
        raise collector.CollectError(
            f"{refused[0]} is about a whole run; see pytest --help for conform's options"
        )
    waivers = config.getoption("conform_waivers")
    run_only = [f"--waivers={config.invocation_params.dir / waivers}"] if waivers else []
    choosing = [
        word
        for before, word in zip(["", *options], options, strict=False)
        if word.startswith(_CHOOSING) or before in _CHOOSING
    ]
    try:
        subjects = list_subjects([f"--suite={suite}", *choosing])
    except ValueError as error:
        raise collector.CollectError(str(error)) from None
    for place, (name, label) in enumerate(subjects, 1):
        arguments = [f"--suite={suite}", *options, *run_only]
        yield SubjectTest.from_parent(collector, name=f"{name}[{label}]", arguments=arguments, place=place)


class SuiteFile(pytest.File):
    def collect(self) -> Iterator[SubjectTest]:
        return _subject_tests(self, str(self.path))


class NamedSuite(pytest.Collector):
    def collect(self) -> Iterator[SubjectTest]:
        file = self.config.invocation_params.dir / self.name
        return _subject_tests(self, str(file) if file.is_file() else self.name)


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> SuiteFile | None:
    is_suite = file_path.name.endswith((".conform.yaml", ".conform.yml"))
    return SuiteFile.from_parent(parent, path=file_path) if is_suite else None


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(
    collector: pytest.Collector,
) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
    report = yield
    if isinstance(collector, pytest.Session):
        for suite in collector.config.getoption("conform"):
            report.result.append(NamedSuite.from_parent(collector, name=suite, nodeid=suite))
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    """pytest-xdist carries a report's attributes from its workers to the process that writes the files."""
    report = yield
    if isinstance(item, SubjectTest) and call.when == "call" and item.config.getoption("conform_out"):
        vars(report)["conform"], item.record = item.record, None
    return report


class ReportWriter:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._suites: dict[str, dict[str, dict[str, Any]]] = {}

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if record := getattr(report, "conform", None):
            self._suites.setdefault(record["suite"], {})[report.nodeid] = record

    def pytest_sessionfinish(self) -> None:
        from conform._library import write_run
        from conform._suites import joined

        for suite, records in self._suites.items():
            folder = self._folder / re.sub(r"[^\w-]+", "_", suite) if len(self._suites) > 1 else self._folder
            try:
                write_run(
                    joined(each["run"] for each in sorted(records.values(), key=lambda each: each["place"])),
                    folder,
                )
            except OSError as error:
                pytest.exit(f"--conform-out: {error}", pytest.ExitCode.USAGE_ERROR)

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._suites:
            terminalreporter.write_sep("-", f"conform's report is in {self._folder}")


def pytest_configure(config: pytest.Config) -> None:
    if (folder := config.getoption("conform_out")) and not hasattr(config, "workerinput"):
        config.pluginmanager.register(ReportWriter(config.invocation_params.dir / folder))
