"""Real servers for the tests, and other things that they share."""

import glob
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import textwrap
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

TOOLS = Path(os.environ.get("REMANENT_TEST_SERVERS") or Path.home() / ".cache/remanent-tests")
PROJECT = Path(__file__).resolve().parent.parent
COMMAND = os.environ.get("REMANENT_TEST_COMMAND") or PROJECT.parent.parent / "target/debug/remanent"


def need(program, name):
    if not program or not Path(program).exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return str(program)


def wait_until(holds, seconds=60):
    deadline = time.monotonic() + seconds
    while not (outcome := holds()):
        assert time.monotonic() < deadline, "it never came to hold"
        time.sleep(0.02)
    return outcome


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def listening(command, port, **options):
    def is_up():
        assert process.poll() is None, f"{command[0]} has exited"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen([str(word) for word in command], **quiet, **options)
    try:
        wait_until(is_up)
        yield process
    finally:
        process.send_signal(2)
        process.wait()


@contextmanager
def redis_server(*options):
    program, port = need(TOOLS / "redis7/bin/redis-server", "Redis"), free_port()
    command = [program, "--port", port, "--bind", "127.0.0.1", "--save", "", *options]
    with tempfile.TemporaryDirectory() as folder, listening(command, port, cwd=folder):
        yield f"redis://127.0.0.1:{port}"


@contextmanager
def postgres_server():
    found = shutil.which("initdb") or max(glob.glob("/usr/lib/postgresql/*/bin/initdb"), default="")
    programs, port = Path(need(found, "PostgreSQL")).resolve().parent, free_port()
    with tempfile.TemporaryDirectory() as folder:
        options = {"cwd": folder}
        if os.geteuid() == 0:
            options["user"] = "postgres"
            shutil.chown(folder, "postgres")
        create = [programs / "initdb", "-D", "data", "-U", "test", "-A", "trust", "--no-sync"]
        subprocess.run(create, check=True, stdout=subprocess.DEVNULL, **options)
        start = [programs / "postgres", "-D", "data", "-p", port, "-h", "127.0.0.1", "-k", "", "-F"]
        with listening(start, port, **options):
            ready = [programs / "pg_isready", "-q", "-h", "127.0.0.1", "-p", str(port)]
            wait_until(lambda: subprocess.run(ready).returncode == 0)
            yield f"postgres://test@127.0.0.1:{port}/postgres"


@contextmanager
def remanent_server(store, port=None):
    port = port or free_port()
    command = [need(COMMAND, "The command"), "--store", store, "--model", "none", "serve"]
    with listening([*command, "--listen", f"127.0.0.1:{port}"], port):
        yield f"http://127.0.0.1:{port}"


def command(*words):
    program = need(COMMAND, "The command")
    return subprocess.check_output([program, *map(str, words)], encoding="utf-8")


def python(source, *arguments, **options):
    """Starts a script in an interpreter of its own."""
    words = [sys.executable, "-c", textwrap.dedent(source), *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    return subprocess.Popen(words, **pipes, **options)


def output_of(process):
    try:
        output, errors = process.communicate(timeout=120)
    finally:
        process.kill()
    assert process.returncode == 0, errors
    return output
