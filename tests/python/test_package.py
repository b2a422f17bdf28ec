import subprocess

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
