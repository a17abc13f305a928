"""Runs the real binary, with a store and a home of its own."""

import json
import os
import socket
import subprocess
import time
from pathlib import Path

import httpx
import pytest

ROOT = Path(__file__).resolve().parents[2]
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))
BINARY = os.environ.get("REMANENT_TEST_BINARY", str(TARGET / "debug/remanent"))
MODEL = "all-MiniLM-L6-v2"


def skip(cause):
    """Skips a test that cannot run here. In CI it fails instead."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(cause)


def eventually(check, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := check()):
        assert time.monotonic() < deadline, "it did not happen"
        time.sleep(0.05)
    return found


class Home:
    def __init__(self, folder):
        self.folder = Path(folder)
        self.servers = []
        cache = os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")
        self.env = {
            **{k: v for k, v in os.environ.items() if not k.startswith(("REMANENT_", "XDG_"))},
            "HF_HOME": os.environ.get("HF_HOME", f"{cache}/huggingface"),
            "HOME": folder,
            "TMPDIR": folder,
            "TZ": "UTC",
            "REMANENT_STORE": str(self.folder / "memory.db"),
            "REMANENT_MODEL": "none",
        }

    def use_model(self):
        self.env["REMANENT_MODEL"] = MODEL
        checks = json.loads(self.run("doctor", "--json", check=False).stdout)["checks"]
        (model,) = [check for check in checks if check["subject"] == "model"]
        if not model["healthy"]:
            skip(model["detail"])
        return self

    def configure(self, toml):
        (self.folder / "remanent.toml").write_text(toml)
        self.env["REMANENT_CONFIG"] = str(self.folder / "remanent.toml")
        return self

    def run(self, *args, check=True, input=""):
        done = subprocess.run(
            [BINARY, *args],
            cwd=self.folder,
            env=self.env,
            input=input,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert not check or done.returncode == 0, done.stderr
        return done

    def key(self, *args):
        return self.run("keys", "create", *args).stdout.strip()

    def serve(self, *args, **options):
        self.servers.append(Server(self, args, **options))
        return self.servers[-1]

    def close(self):
        for server in self.servers:
            server.close()


class Server:
    def __init__(self, home, args, secret=None, launcher=()):
        self.log_path = home.folder / f"server-{len(home.servers)}.log"
        listen = ["--private"] if secret else ["--listen", "127.0.0.1:0"]
        with self.log_path.open("w") as log:
            self.process = subprocess.Popen(
                [*launcher, BINARY, "serve", "--json", *listen, *args],
                cwd=home.folder,
                env=home.env,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        if secret:
            print(secret, file=self.process.stdin, flush=True)
        started = json.loads(self.process.stdout.readline())
        assert "url" in started, started
        self.url = started["url"]
        self.http = httpx.Client(base_url=self.url, timeout=120, trust_env=False)
        paths = self.http.get("/openapi.json").json()["paths"]
        self.operations = {
            entry["operationId"]: {"method": method.upper(), "path": path, **entry}
            for path, methods in paths.items()
            for method, entry in methods.items()
        }

    def request(self, operation, input=None, key=None, headers=(), content=None):
        """The request for an operation of the OpenAPI document."""
        entry = self.operations[operation]
        is_json = "application/json" in entry.get("requestBody", {}).get("content", {})
        return self.http.build_request(
            entry["method"],
            entry["path"],
            headers={**({"Authorization": f"Bearer {key}"} if key else {}), **dict(headers)},
            content=content,
            **{"json" if is_json else "params": input or {}},
        )

    def send(self, *args, **options):
        return self.http.send(self.request(*args, **options))

    def call(self, *args, **options):
        reply = self.send(*args, **options)
        assert reply.status_code == 200, reply.text
        return reply.json()

    def connect(self):
        return socket.create_connection(("127.0.0.1", httpx.URL(self.url).port), timeout=60)

    def log(self):
        return self.log_path.read_text()

    def close(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()
        self.process.stdin.close()
        self.http.close()


def refused(reply, status, code, *words):
    assert reply.status_code == status, reply.text
    error = reply.json()["error"]
    assert error["code"] == code
    assert all(word in error["message"] for word in words), error["message"]
