"""Runs main.py in each folder named on standard input, and answers with a line of JSON."""

import contextlib
import io
import json
import os
import runpy
import sys
import tarfile
import tempfile
import traceback

import jsii
from jsii._kernel.types import StaticInvokeRequest

# The library runs in a Node process, and only a jsii package can change that process's working folder.
PACKAGE = {"name": "node-process", "version": "1.0.0"}
CLASS = "node-process.Process"
CHDIR = {"name": "chdir", "static": True, "parameters": [{"type": {"primitive": "string"}}]}
TYPES = {CLASS: {"kind": "class", "fqn": CLASS, "methods": [CHDIR]}}
FILES = {
    "package.json": json.dumps(PACKAGE),
    ".jsii": json.dumps({**PACKAGE, "schema": "jsii/0.10.0", "jsiiVersion": "5.0.0", "types": TYPES}),
    "index.js": "exports.Process = class { static chdir(to) { process.chdir(to); } };",
}


def load_package() -> None:
    with tempfile.NamedTemporaryFile(suffix=".tar") as archive:
        with tarfile.open(archive.name, "w") as tar:
            for name, text in FILES.items():
                entry = tarfile.TarInfo(f"package/{name}")
                entry.size = len(text)
                tar.addfile(entry, io.BytesIO(text.encode()))
        jsii.kernel.load(PACKAGE["name"], PACKAGE["version"], archive.name)


def run(project: str) -> str:
    os.chdir(project)
    jsii.kernel.provider.sinvoke(StaticInvokeRequest(CLASS, "chdir", [project]))
    sys.path[0] = project
    known = set(sys.modules)
    try:
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            runpy.run_path("main.py", run_name="__main__")
        return printed.getvalue()
    finally:
        # The next project has modules of the same names.
        own = {entry.removesuffix(".py") for entry in os.listdir(project)}
        for name in set(sys.modules) - known:
            if name.partition(".")[0] in own:
                del sys.modules[name]


load_package()
for line in sys.stdin:
    try:
        answer = {"printed": run(line.removesuffix("\n"))}
    except Exception:  # noqa: BLE001 - whatever a program raises is its result
        answer = {"error": traceback.format_exc()}
    print(json.dumps(answer), flush=True)
