"""Finds the binary operators in C functions, and rewrites a few so that a number chooses their mutants."""

import hashlib
import json
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

from clang.cindex import CursorKind, Index, StorageClass, TypeKind

REPLACEMENTS = {
    "+": ["-"],
    "-": ["+"],
    "*": ["/"],
    "/": ["*"],
    "<": ["<=", ">="],
    "<=": ["<", ">"],
    ">": [">=", "<="],
    ">=": [">", "<"],
    "==": ["!="],
    "!=": ["=="],
    "&&": ["||"],
    "||": ["&&"],
    "&": ["|"],
    "|": ["&"],
    "^": ["|"],
    "<<": [">>"],
    ">>": ["<<"],
}


@dataclass(frozen=True)
class Mutant:
    file: str
    function: str
    start: int
    end: int
    left: str
    operator: str
    right: str
    replacement: str

    @property
    def name(self):
        """It has no line number, so an edit elsewhere changes neither the name nor the sample."""
        words = (
            f"{self.file}, {self.function}: {self.left} [{self.operator} to {self.replacement}] {self.right}"
        )
        return " ".join(words.split())


def is_constant_context(cursor):
    return cursor.kind in (CursorKind.ENUM_DECL, CursorKind.STATIC_ASSERT) or (
        cursor.kind == CursorKind.VAR_DECL
        and (
            cursor.storage_class == StorageClass.STATIC
            or (
                cursor.type.kind == TypeKind.CONSTANTARRAY
                and "=" not in [t.spelling for t in cursor.get_tokens()]
            )
        )
    )


def mutants_under(cursor, file, function, text):
    if is_constant_context(cursor):
        return
    children = list(cursor.get_children())
    if cursor.kind == CursorKind.BINARY_OPERATOR:
        (start, left_end), (right_start, end) = (
            (c.extent.start.offset, c.extent.end.offset) for c in children
        )
        # Where a macro supplies the operator, something else stands between the operands.
        operator = text[left_end:right_start].strip() if start < left_end < right_start < end else ""
        if operator != "-" or children[1].type.get_canonical().kind != TypeKind.POINTER:
            for other in REPLACEMENTS.get(operator, []):
                yield Mutant(
                    file, function, start, end, text[start:left_end], operator, text[right_start:end], other
                )
    for child in children[-1:] if cursor.kind == CursorKind.CASE_STMT else children:
        yield from mutants_under(child, file, function, text)


def all_mutants(root, build, files):
    """Every mutant of the functions in `files`, which are paths from `root`."""
    builtins = subprocess.check_output(["clang", "-print-resource-dir"], text=True).strip() + "/include"
    commands = {c["file"]: c["command"] for c in json.loads((build / "compile_commands.json").read_text())}
    found, seen = [], set()
    for source in sorted(file for file in files if file.endswith(".c")):
        words = shlex.split(commands[str(root / source)])
        flags = [
            w
            for before, w in zip(words, words[1:], strict=False)
            if w[:2] in ("-I", "-D", "-i") or before == "-isystem"
        ]
        for function in (
            Index.create().parse(str(root / source), [*flags, "-isystem", builtins]).cursor.get_children()
        ):
            if function.kind != CursorKind.FUNCTION_DECL or not function.is_definition():
                continue
            path = Path(function.location.file.name)
            file = str(path.relative_to(root)) if path.is_relative_to(root) else ""
            if file in files and (file, function.spelling) not in seen:
                seen.add((file, function.spelling))
                found += mutants_under(function, file, function.spelling, path.read_text("latin-1"))
    return found


def sample(mutants, count, seeds):
    """For each seed, the first by a hash of their names. One that lies inside an earlier one is left out."""
    chosen = []
    for seed in seeds:
        for m in sorted(mutants, key=lambda m: hashlib.sha256(f"{seed} {m.name}".encode()).digest())[:count]:
            clashes = (
                c.name == m.name or (c.file == m.file and c.start < m.end and m.start < c.end) for c in chosen
            )
            if not any(clashes):
                chosen.append(m)
    return chosen


def plant(root, mutants):
    """Afterwards, CONFORM_MUTANT=n makes the program mutant n, from 1."""
    for number, m in sorted(enumerate(mutants, 1), key=lambda pair: -pair[1].start):
        text = (root / m.file).read_text("latin-1")
        changed, original = (f"({m.left}) {operator} ({m.right})" for operator in (m.replacement, m.operator))
        both = f"(conform_mutant == {number} ? {changed} : {original})"
        (root / m.file).write_text(text[: m.start] + both + text[m.end :], "latin-1")
    # Its readers take it for a constant, so that their loops are still vectorised.
    for file in {m.file for m in mutants}:
        (root / file).write_text(
            "extern const int conform_mutant;\n" + (root / file).read_text("latin-1"), "latin-1"
        )
    (root / "checks/mutant.c").write_text(
        "#include <stdlib.h>\nint conform_mutant;\n"
        "__attribute__((constructor(101))) static void choose(void) {\n"
        '    conform_mutant = getenv("CONFORM_MUTANT") ? atoi(getenv("CONFORM_MUTANT")) : 0;\n}\n'
    )
