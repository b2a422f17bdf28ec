"""Identifies the code that a prelude has imported, so that results of two versions are never added up."""

import ast
import hashlib
import site
import sys
from pathlib import Path


def _named_packages(prelude: str) -> set[str]:
    nodes = list(ast.walk(ast.parse(prelude)))
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]
    return {name.partition(".")[0] for name in names}


def imports_digest(prelude: str) -> str:
    """Of the version of each package that it names, and of every loaded module that is not installed."""
    digest = hashlib.sha256()
    for name in sorted(_named_packages(prelude)):
        digest.update(f"{name} {getattr(sys.modules.get(name), '__version__', '')}".encode())
    installed = (*site.getsitepackages(), site.getusersitepackages(), str(Path(ast.__file__).parent))
    for name, module in sorted(sys.modules.copy().items()):
        file = getattr(module, "__dict__", {}).get("__file__")
        if isinstance(file, str) and not file.startswith(installed) and Path(file).is_file():
            digest.update(name.encode() + Path(file).read_bytes())
    return digest.hexdigest()
