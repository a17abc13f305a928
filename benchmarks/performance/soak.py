"""A long mixed load, watching for errors and for growth in memory, open files and threads."""

import argparse
import http.client
import random
import statistics
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from served import Record, Served, read_lines

CLIENTS, USERS_A_CLIENT = 8, 25
BUDGET_MIB = 8
MIX = {
    "recall": 400,
    "add": 250,
    "add_and_wait": 20,
    "list_facts": 100,
    "converse": 50,
    "use_files": 100,
    "abandon_watch": 20,
    "export": 20,
    "forget_conversation": 20,
    "forget_user": 10,
}


class Client:
    """Each method is one kind of call. Forgetting keeps the store from growing without end."""

    def __init__(self, served: Served, number: int, texts: list[str], questions: list[str]) -> None:
        self.served, self.number, self.texts, self.questions = served, number, texts, questions
        self.random = random.Random(number)

    def run(self, until: float, pause: float) -> Counter[str]:
        done: Counter[str] = Counter()
        while time.monotonic() < until:
            [kind] = self.random.choices(list(MIX), list(MIX.values()))
            try:
                getattr(self, kind)(f"u{self.number}-{self.random.randrange(USERS_A_CLIENT)}")
            except (OSError, RuntimeError, http.client.HTTPException) as error:
                print(error, file=sys.stderr)
                kind = "errors"
            done[kind] += 1
            time.sleep(pause)
        return done

    def messages(self, user: str, conversation: str = "") -> list[Record]:
        place = {"user": user, "conversation": conversation or f"c{self.random.randrange(10)}"}
        return [{"text": text, **place} for text in self.random.sample(self.texts, 3)]

    def recall(self, user: str) -> None:
        self.served.recall(user, self.random.choice(self.questions))

    def add(self, user: str) -> None:
        self.served.call("POST", "/v1/messages", {"messages": self.messages(user)})

    def add_and_wait(self, user: str) -> None:
        self.served.call("POST", "/v1/messages", {"messages": self.messages(user), "wait": True})

    def list_facts(self, user: str) -> None:
        self.served.call("GET", f"/v1/facts?user={user}&status=all")

    def converse(self, user: str) -> None:
        self.served.call("POST", "/v1/conversations", {"id": user, "user": user})
        body = {"conversation": user, "messages": self.messages(user, user)}
        self.served.call("POST", "/v1/conversation/messages", body)
        self.served.call("GET", f"/v1/window?user={user}&conversation={user}&last=1&summary=true")
        self.served.call("DELETE", f"/v1/conversation?id={user}")

    def use_files(self, user: str) -> None:
        line = {"space": f"user:{user}", "path": "log", "content": self.random.choice(self.texts)}
        self.served.call("POST", "/v1/file/append", line)
        self.served.call("GET", f"/v1/file?space=user:{user}&path=log")

    def abandon_watch(self, user: str) -> None:
        connection = http.client.HTTPConnection(self.served.address)
        connection.request("GET", f"/v1/files/watch?space=user:{user}")
        with connection.getresponse() as reply:
            if reply.readline() != b"event: ready\n":
                raise RuntimeError(f"a watch gave {reply.status}")
        connection.close()

    def export(self, user: str) -> None:
        self.served.send("GET", f"/v1/export?user={user}")

    def forget_conversation(self, user: str) -> None:
        conversation = f"c{self.random.randrange(10)}"
        self.served.call("POST", "/v1/forget", {"user": user, "conversation": conversation})

    def forget_user(self, user: str) -> None:
        self.served.call("POST", "/v1/forget", {"user": user, "all": True})


def watch_for_a_minute(served: Served) -> list[float]:
    """The medians of its memory in MiB, its open files and its threads."""
    samples = []
    for _ in range(60):
        samples.append((served.memory() >> 20, served.count("fd"), served.count("task")))
        time.sleep(1)
    return [statistics.median(it) for it in zip(*samples, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="as `remanent eval` takes it")
    parser.add_argument("--minutes", type=int, default=10)
    parser.add_argument(
        "--pause", type=float, default=0.02, help="seconds between a client's calls"
    )
    arguments = parser.parse_args()
    texts = [it["text"] for it in read_lines(arguments.folder / "messages.jsonl")]
    questions = [it["question"] for it in read_lines(arguments.folder / "questions.jsonl")]

    with (
        tempfile.TemporaryDirectory() as scratch,
        Served(Path(scratch), f"index_bytes = {BUDGET_MIB << 20}") as served,
        ThreadPoolExecutor(CLIENTS) as pool,
    ):
        until = time.monotonic() + 60 * arguments.minutes
        clients = [Client(served, number, texts, questions) for number in range(CLIENTS)]
        runs = [pool.submit(client.run, until, arguments.pause) for client in clients]
        print("| Minute | Memory, MiB | Open files | Threads |\n|---|---|---|---|")
        minutes = []
        for minute in range(1, arguments.minutes + 1):
            minutes.append(watch_for_a_minute(served))
            print(f"| {minute} |", *(f"{it:.0f} |" for it in minutes[-1]), flush=True)
        done = sum((run.result() for run in runs), Counter())
    print(f"\n{done.total()} actions, with {done['errors']} errors; index budget {BUDGET_MIB} MiB")

    # Caches and pools fill during the first half.
    middle, last = minutes[(len(minutes) - 1) // 2], minutes[-1]
    memory, files, threads = (after - before for before, after in zip(middle, last, strict=True))
    print(f"In the second half: {memory:+.0f} MiB, {files:+.0f} files, {threads:+.0f} threads")
    sys.exit(1 if done["errors"] or memory > BUDGET_MIB or max(files, threads) > CLIENTS else 0)


if __name__ == "__main__":
    main()
