"""Changes one operator of conform's judges, screens and bounds at a time, and sees whether a test notices."""

import argparse
import json
import os
import re
import shutil
import signal
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import sites
import yaml

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
LEAST_SCORE = 0.95


def build_copy(folder, areas, options, killers):
    """Builds a copy of the tree that holds all the sampled mutants, and returns them."""
    source, build = folder / "source", folder / "build"
    listed = subprocess.check_output(["git", "ls-files", "-zco", "--exclude-standard"], cwd=ROOT, text=True)
    shutil.rmtree(source, ignore_errors=True)
    # The copies have new times, or an object with an earlier sample's mutants would count as up to date.
    for file in filter(lambda file: (ROOT / file).is_file(), listed.split("\0")):
        (source / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / file, source / file)
    configure = ["cmake", "-S", source, "-B", build, "-G", "Ninja", "-DCMAKE_C_FLAGS=-w"]
    subprocess.run(configure, check=True, stdout=subprocess.DEVNULL)
    files = {
        str(path.relative_to(source))
        for area in areas
        for glob in area["files"]
        for path in source.glob(glob)
    }
    everything = sites.all_mutants(source, build, files)
    if options.again:
        everything = [m for m in everything if m.name in killers and not killers[m.name]]
    mutants = sites.sample(everything, options.count, options.seed)
    print(f"{len(mutants)} of {len(everything)} mutants", flush=True)
    sites.plant(source, mutants)
    subprocess.run(["cmake", "--build", build], check=True, stdout=subprocess.DEVNULL)
    return mutants


def run_tests(folder, number, pattern, seconds):
    """Returns the output, and whether all passed in time."""
    command = [
        folder / "build/tests/conform_tests",
        "--jobs",
        "1",
        "--verbose",
        "--fail-fast",
        "--filter",
        pattern,
    ]
    environment = {**os.environ, "CONFORM_MUTANT": str(number)}
    # A mutant may ask for any amount of memory.
    with subprocess.Popen(
        ["prlimit", f"--data={8 << 30}", *command],
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
        start_new_session=True,
    ) as tests:
        try:
            return tests.communicate(timeout=seconds)[0], tests.returncode == 0
        except subprocess.TimeoutExpired:
            os.killpg(tests.pid, signal.SIGKILL)
            return "", False


def time_tests(folder, pattern):
    """The seconds that each test takes with no mutant."""
    output, passed = run_tests(folder, 0, pattern, None)
    found = re.findall(r"^\[PASS\] (\w+)::(\w+): \(([\d.]+)s\)", output, re.MULTILINE)
    if not passed or not found:
        sys.exit(f"{pattern} does not pass without a mutant:\n{output}")
    return {f"{suite}/{test}": float(seconds) for suite, test, seconds in found}


def find_killer(folder, number, tests, kills, last):
    """Tries first the test that caught it last time, and then those that have caught most for their time."""
    for test in sorted(tests, key=lambda test: (test != last, (tests[test] + 0.05) / (kills[test] + 0.3))):
        if not run_tests(folder, number, test, 5 + 6 * tests[test])[1]:
            kills[test] += 1
            return test
    return None


def main():
    parser = argparse.ArgumentParser(prog="scripts/mutate-checker", description=__doc__)
    parser.add_argument("folder", type=lambda text: Path(text).resolve(), help="for the copy and its build")
    parser.add_argument("--count", type=int, default=300, help="how many mutants each seed draws")
    parser.add_argument("--seed", type=int, nargs="+", default=[0, 1, 2, 3])
    parser.add_argument("--again", action="store_true", help="draw from those that survived in this folder")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    areas = yaml.safe_load((HERE / "areas.yaml").read_text())
    reasons = yaml.safe_load((HERE / "survivors.yaml").read_text())
    memory = options.folder / "killers.json"
    killers = json.loads(memory.read_text()) if memory.exists() else {}
    mutants = build_copy(options.folder, areas, options, killers)

    with ThreadPoolExecutor(options.jobs) as pool:
        patterns = sorted({pattern for area in areas for pattern in area["tests"]})
        times = dict(zip(patterns, pool.map(lambda p: time_tests(options.folder, p), patterns), strict=True))
        kills = {area["name"]: Counter() for area in areas}

        def try_mutant(number, mutant):
            area = next(a for a in areas if any(Path(mutant.file).match(glob) for glob in a["files"]))
            tests = {test: seconds for pattern in area["tests"] for test, seconds in times[pattern].items()}
            if mutant.name in reasons["equivalent"]:
                return
            killer = find_killer(options.folder, number, tests, kills[area["name"]], killers.get(mutant.name))
            killers[mutant.name] = killer
            print(f"{number:4} {killer or 'SURVIVED'}  {mutant.name}", flush=True)

        list(pool.map(try_mutant, range(1, len(mutants) + 1), mutants))
    memory.write_text(json.dumps(killers, indent=1))

    tried = [m.name for m in mutants if m.name not in reasons["equivalent"]]
    survivors = [name for name in tried if not killers[name]]
    unexplained = [name for name in survivors if name not in reasons["untested"]]
    print(f"{len(tried) - len(survivors)} of {len(tried)} were caught.")
    print(f"{len(mutants) - len(tried)} more change no verdict.")
    for name in unexplained:
        print(f"needs a test, or a reason in tests/checker/survivors.yaml: {name}")
    sys.exit(bool(unexplained) or len(survivors) > (1 - LEAST_SCORE) * len(tried))


if __name__ == "__main__":
    main()
