"""Runs the gild binary, and turns what it says into exceptions, warnings and progress."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterable
from pathlib import Path


class GildError(Exception):
    """What gild refused, with the next step as `hint`."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(f"{message}\nhint: {hint}" if hint else message)
        self.message = message
        self.hint = hint


class FingerprintError(GildError):
    """The corpus is not the expected one."""


class GildWarning(UserWarning):
    """Something odd in the input, which gild took all the same."""


def binary() -> str:
    """Return the wheel's own gild, or in a checkout the one on PATH."""
    own = Path(__file__).parent / "bin" / ("gild.exe" if os.name == "nt" else "gild")
    found = str(own) if own.exists() else shutil.which("gild")
    if found is None:
        raise GildError("there is no gild binary", "install the package with pip")
    return found


def run(*args: str, refusal: type[GildError] = GildError) -> str:
    """Return the output of a command. Exit code 1, the answer no, raises `refusal`."""
    env = {**os.environ, "NO_COLOR": "1", "GILD_PROGRESS": "lines"}
    with tempfile.TemporaryFile() as output:
        with subprocess.Popen(
            [binary(), *args],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.PIPE,
            env=env,
            encoding="utf-8",
            errors="replace",
        ) as process:
            said = _listen(process.stderr or [])
        for warning in said["warning"]:
            warnings.warn(warning, GildWarning, stacklevel=3)
        if process.returncode != 0:
            kind = refusal if process.returncode == 1 else GildError
            message = "\n".join(said["gild"] or said[""]) or f"exit code {process.returncode}"
            raise kind(message, "\n".join(said["hint"]))
        output.seek(0)
        return output.read().decode("utf-8")


def _listen(lines: Iterable[str]) -> dict[str, list[str]]:
    """Show progress as it comes, and return the other messages by their first word."""
    said: dict[str, list[str]] = {"warning": [], "gild": [], "hint": [], "": []}
    last, shown = "", 0
    for line in lines:
        word, _, rest = line.rstrip("\n").partition(": ")
        if word == "progress":
            shown = max(shown, len(rest) + len("gild: "))
            print(f"\rgild: {rest}".ljust(shown + 1), end="", file=sys.stderr, flush=True)
        elif word in said:
            last = word
            said[word].append(rest)
        elif last == "gild" or (last == "warning" and line.startswith(" ")):
            said[last][-1] += "\n" + line.rstrip("\n")
        else:
            said[""].append(line.rstrip("\n"))
    if shown:
        print("\r" + " " * shown + "\r", end="", file=sys.stderr, flush=True)
    return said


def main() -> None:
    """Stand in for the binary, so that a virtual environment has the command too."""
    own = Path(__file__).parent / "bin" / ("gild.exe" if os.name == "nt" else "gild")
    if os.name != "nt":
        os.execv(own, ["gild", *sys.argv[1:]])
    sys.exit(subprocess.call([str(own), *sys.argv[1:]]))
