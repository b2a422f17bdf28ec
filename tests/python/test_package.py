"""What users install: each package runs the main job, away from the checkout."""

import csv
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from long_run import LONG_RUN

import conform

BUILD = Path(os.environ["CONFORM_BUILD"])

PROJECT = """cmake_minimum_required(VERSION 3.20)
project(user CXX)
find_package(conform 0.1 REQUIRED)
add_executable(user user.cpp)
target_link_libraries(user conform::conform)
"""


def test_cmake_finds_the_installed_library(tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(PROJECT)
    (tmp_path / "user.cpp").write_text(
        "#include <conform.h>\nint main() { return conform_status_of(conform_check(0, 0, 0, 0, 0, 0)); }"
    )
    subprocess.run("cmake -G Ninja . && ninja", shell=True, cwd=tmp_path, check=True)
    done = subprocess.run(tmp_path / "user", capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (2, b"", b"")


def output(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    output("cpack", "-B", folder, cwd=BUILD)
    return folder


def unpack(kind, packages, folder):
    if kind == "deb":
        output("dpkg-deb", "-x", next(packages.glob("*.deb")), folder)
        return folder / "usr"
    if kind == "tarball":
        output("tar", "-xf", next(packages.glob("*.tar.gz")), "-C", folder)
        return next(folder.iterdir()).rename(folder / "moved elsewhere")
    return Path(sys.prefix) if kind == "wheel" else BUILD / "prefix"


@pytest.mark.parametrize("kind", ["deb", "tarball", "wheel", "prefix"])
def test_the_main_job(kind, packages, tmp_path):
    program = unpack(kind, packages, tmp_path) / "bin/conform"
    # All hold the same program, so a short run gives the others fewer subjects.
    whole = LONG_RUN or kind == "wheel"
    choice = [] if whole else ["--op", "neg,exp*,iota"]
    output(program, *"--format bf16 --device cpu --quick --out run".split(), *choice, cwd=tmp_path)
    with open(tmp_path / "run/results.csv") as results:
        assert sum(row["status"] == "pass" for row in csv.DictReader(results)) > (50 if whole else 5)
    # A repaired wheel's script starts the program, which lies beside the libraries.
    binary = Path(conform.__file__).parents[1] / "conform.scripts/conform" if kind == "wheel" else program
    assert str(BUILD) not in output("readelf", "-d", binary)


def test_the_wheel_brings_its_libraries_and_their_licences():
    packages = Path(conform.__file__).parents[1]
    licences = next(packages.glob("conform-*.dist-info")) / "licenses/bundled"
    for binary in [*packages.glob("conform/*.so"), packages / "conform.scripts/conform"]:
        for name, path in re.findall(r"(\S+) => (\S+)", output("ldd", binary)):
            if not re.match(r"lib(c|m|dl|pthread|gcc_s|stdc\+\+)\.so", name):
                assert Path(path).resolve().parent == packages / "conform.libs", name
                stem = re.sub(r"-[0-9a-f]{8}\..*", "", name)
                notice = re.search(rf"^{stem}.* see (.*)", (licences / "README.txt").read_text(), re.M)
                assert (licences / notice[1]).stat().st_size


def test_a_wheel_that_pip_builds_from_git_works_as_it_is(tmp_path):
    output("pip", "install", "-q", "--no-deps", "--target", tmp_path, *BUILD.glob("wheels/plain/*.whl"))
    formula = ["--formula", "-a", "--format", "e4m3", "--expr", "a ^ 0x80"]
    assert "PASS" in output(tmp_path / "bin/conform", *formula)
    assert "PASS" in output(sys.executable, "-m", "conform", *formula, cwd=tmp_path)


def test_the_deb_names_what_it_needs(packages):
    needs = output("dpkg-deb", "-f", next(packages.glob("*.deb")), "Depends")
    assert all(name in needs for name in ["libmpfr6", "libglib2.0-0", "libjansson4", "gcc", "g++"])


def test_the_man_page_has_every_option():
    done = subprocess.run(
        ["groff", "-man", "-ww", "-Tascii", "-P-cbou", BUILD / "prefix/share/man/man1/conform.1"],
        capture_output=True,
        text=True,
    )
    assert done.stderr == ""
    assert set(re.findall(r"--[a-z]+", output("conform", "--help"))) <= set(
        re.findall(r"--[a-z]+", done.stdout)
    )
    assert re.search(r"--seed N\s+choose the sampled", done.stdout)
    assert re.search(r"SYNOPSIS.*conform verify.*DESCRIPTION.*EXAMPLES.*SEE ALSO", done.stdout, re.S)


@pytest.mark.parametrize(
    "words, wanted",
    [
        (["me"], ["merge"]),
        (["--sh"], ["--shard"]),
        (["--format", "f16,bf"], ["f16,bf16"]),
        (["--op", "=", "argm"], ["argmax", "argmin"]),
        (["--device", "cp"], ["cpu"]),
        (["list", "su"], ["suites"]),
        (["list", "--qu"], ["--quick"]),
        (["diff", ""], []),
    ],
)
def test_completion(words, wanted):
    script = """. "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        _conform conform "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """
    completion = BUILD / "prefix/share/bash-completion/completions/conform"
    assert output("bash", "-c", script, completion, "conform", *words).split() == wanted
