"""A `remanent serve` on a scratch store, and a client that costs little."""

import http.client
import json
import os
import statistics
import subprocess
import threading
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Self

ROOT = Path(__file__).resolve().parents[2]
BINARY = os.environ.get("REMANENT_BINARY", str(ROOT / "target/release/remanent"))

Record = dict[str, Any]


def read_lines(path: Path) -> list[Record]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def seconds(work: Callable[..., object], *arguments: Any) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def p50(times: list[float]) -> float:
    """In milliseconds, as is `p95`."""
    return 1000 * statistics.median(times)


def p95(times: list[float]) -> float:
    return 1000 * statistics.quantiles(times, n=20)[-1]


class Served:
    """With the default settings, whatever this machine's are, and those in `toml`."""

    def __init__(self, folder: Path, toml: str = "") -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "remanent.toml").write_text(f'store = "memory.db"\n{toml}')
        self.process = subprocess.Popen(
            [
                BINARY,
                "serve",
                "--config=remanent.toml",
                "--json",
                "--listen=127.0.0.1:0",
                "--log=off",
            ],
            cwd=folder,
            env={k: v for k, v in os.environ.items() if not k.startswith("REMANENT_")},
            stdout=subprocess.PIPE,
        )
        assert self.process.stdout
        self.address = json.loads(self.process.stdout.readline())["url"].removeprefix("http://")
        self.local = threading.local()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        self.process.wait()

    def send(self, method: str, path: str, body: bytes | None = None) -> bytes:
        # The server closes a connection that has been idle for long.
        if time.monotonic() - getattr(self.local, "used", -1e9) > 20:
            self.local.connection = http.client.HTTPConnection(self.address)
        self.local.connection.request(method, path, body)
        reply = self.local.connection.getresponse()
        content: bytes = reply.read()
        self.local.used = time.monotonic()
        if reply.status != 200:
            raise RuntimeError(f"{method} {path}: {reply.status} {content.decode()}")
        return content

    def call(self, method: str, path: str, body: Record | None = None) -> Any:
        return json.loads(self.send(method, path, json.dumps(body).encode() if body else None))

    def recall(self, user: str, query: str, **options: Any) -> list[Record]:
        reply = self.call("POST", "/v1/recall", {"user": user, "query": query, **options})
        hits: list[Record] = reply["hits"]
        return hits

    def import_all(self, messages: Iterable[Record]) -> None:
        """Returns once all are embedded and read for facts."""
        lines = "\n".join(json.dumps(message) for message in messages)
        report = json.loads(self.send("POST", "/v1/import", lines.encode()))
        if unfinished := report["problems"] or report.get("notices"):
            raise RuntimeError(unfinished)

    def memory(self) -> int:
        """The resident bytes that are its own, rather than pages of files. Linux only."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return 1024 * int(status.split("RssAnon:")[1].split()[0])

    def count(self, kind: str) -> int:
        """Its open files for `fd`, and its threads for `task`."""
        return len(os.listdir(f"/proc/{self.process.pid}/{kind}"))
