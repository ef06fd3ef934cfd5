"""Runs one project's main.py for each line of input, and answers with its traceback or an empty string."""

import contextlib
import json
import os
import runpy
import sys
import traceback
from unittest import mock

from imports import Kernel


def run(project: str, environment: dict[str, str]) -> None:
    os.chdir(project)
    Kernel().enter(project, environment["CDKTF_CONTEXT_JSON"])
    with (
        mock.patch.dict(os.environ, environment),
        mock.patch.object(sys, "path", [project, *sys.path]),
        contextlib.redirect_stdout(None),
    ):
        try:
            runpy.run_path(os.path.join(project, "main.py"), run_name="__main__")
        finally:
            forget_modules(project)


def forget_modules(project: str) -> None:
    """The next project may have modules of the same names. The library and the bindings stay loaded."""
    own = []
    for name, module in sys.modules.items():
        members = getattr(module, "__dict__", {})
        places = [members.get("__file__") or "", *members.get("__path__", [])]
        if any(place.startswith(project + os.sep) for place in places):
            own.append(name)
    for name in own:
        del sys.modules[name]


for line in sys.stdin:
    try:
        run(**json.loads(line))
        failure = ""
    except (Exception, SystemExit):  # noqa: BLE001 - the test reports it, and the next program still runs
        failure = traceback.format_exc()
    print(json.dumps(failure), flush=True)
