"""Runs the real command on a scratch store."""

import json
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

RELEASE_BUILD = Path(__file__).resolve().parents[2] / "target/release/remanent"

Record = dict[str, Any]


@dataclass
class Store:
    command: Path
    path: Path

    def run(self, *arguments: str, given: str = "") -> Record:
        line = [str(self.command), "--store", str(self.path), "--json", *arguments]
        return dict(json.loads(subprocess.check_output(line, input=given, encoding="utf-8")))

    def add(self, messages: Iterable[Record]) -> None:
        self.run("import", "-", given="\n".join(map(json.dumps, messages)))

    def facts(self, user: str) -> list[Record]:
        """The superseded ones too."""
        return list(self.run("facts", "--user", user, "--all")["items"])


def read_lines(path: Path) -> list[Record]:
    return [json.loads(line) for line in path.read_bytes().splitlines() if line]
