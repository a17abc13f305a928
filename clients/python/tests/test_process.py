"""The package as a part of a process: the GIL, cancelling, Ctrl-C, exiting and forking."""

import asyncio
import signal
import threading
from pathlib import Path

import pytest

from remanent import AsyncMemory, Memory
from support import output_of, python, wait_until

WITH_LLM = """
import sys, remanent
memory = remanent.Memory(model="none", llm={"model": "scripted"}, background=sys.argv[1] == "yes")
memory.add("ana", "I keep bees.")
"""


def texts(memory, user):
    return [message["text"] for message in memory.list_messages(user, limit=1000)["items"]]


def is_open(path):
    return any(it.exists() and it.samefile(path) for it in list(Path("/dev/fd").iterdir()))


def test_a_blocked_call_holds_up_neither_threads_nor_the_loop_and_can_be_cancelled(models):
    models.is_answering.clear()

    async def main():
        memory = AsyncMemory(model="none", llm={"model": "scripted"}, background=False)
        await memory.add("ana", "I keep bees.")
        settling = asyncio.create_task(memory.settle())
        # The server is a thread of this process, so it could not run without the GIL.
        await asyncio.to_thread(wait_until, lambda: models.calls("info_filter"))
        assert (await memory.recall("ana", "bees"))["hits"]
        settling.cancel()
        with pytest.raises(asyncio.CancelledError):
            await settling

    asyncio.run(main())
    models.is_answering.set()
    reader = Memory(model="none", background=False)
    assert wait_until(lambda: reader.list_facts("ana")["items"])[0]["text"] == "I keep bees"


def test_ctrl_c_ends_a_call_that_waits_for_a_model(models):
    models.is_answering.clear()
    script = (
        WITH_LLM + "try:\n  with memory: memory.settle()\nexcept KeyboardInterrupt: print('left')"
    )
    process = python(script, "no", preexec_fn=lambda: signal.signal(2, signal.default_int_handler))
    wait_until(lambda: models.calls("info_filter"))
    process.send_signal(signal.SIGINT)
    assert output_of(process) == "left\n"
    assert texts(Memory(model="none"), "ana") == ["I keep bees."]


def test_the_interpreter_exits_while_the_background_waits_for_a_model(models):
    models.is_answering.clear()
    process = python(WITH_LLM + "input()", "yes", stdin=-1)
    wait_until(lambda: models.calls("info_filter"))
    process.stdin.write("\n")
    assert output_of(process) == ""


@pytest.mark.parametrize("attempt", range(3))
def test_the_interpreter_exits_amid_calls_watchers_and_python_workers(attempt):
    script = """
        import atexit, threading, time
        atexit.register(lambda: print(memory.add("ana", "Last words", id="last")))
        import remanent
        from remanent.memoryscope import BaseWorker, MemoryScope

        class Endless(BaseWorker):
            def _run(self):
                is_running.set()
                while True:
                    self.get_workflow_context("result")
                    time.sleep(0.001)

        def forever(work):
            def loop():
                while True:
                    work()
            threading.Thread(target=loop, daemon=True).start()

        is_running, memory = threading.Event(), remanent.Memory(facts=False)
        forever(lambda: memory.add("ana", "I keep bees."))
        forever(memory.watch_files().wait)
        scope = MemoryScope(workers={"info_filter": Endless}, consolidate_memory_interval_time=0.01)
        scope.default_memory_service.start_backend_service()
        is_running.wait()
    """
    process = python(script)
    assert process.communicate(timeout=120) == ("last\n", "")
    assert process.returncode == 0


def test_forked_children_use_the_parents_memory_or_their_own_and_nothing_is_lost(store):
    script = """
        import multiprocessing, sys, threading, remanent
        memory = remanent.Memory(sys.argv[1])
        watcher = memory.watch_files()

        def child(n):
            own = memory if n % 2 else remanent.Memory(sys.argv[1])
            own.add("ana", f"before {n}")
            parent_has_closed.wait()
            own.add("ana", f"after {n}")

        busy = threading.Thread(target=lambda: [memory.add("ben", f"{n}") for n in range(100)])
        busy.start()
        context = multiprocessing.get_context("fork")
        parent_has_closed = context.Event()
        children = [context.Process(target=child, args=[n]) for n in range(4)]
        for process in children:
            process.start()
        busy.join()
        memory.write_file("/forked", "yes")
        print(watcher.wait(60)[0]["path"])
        memory.close()
        parent_has_closed.set()
        for process in children:
            process.join()
        print([process.exitcode for process in children])
    """
    assert output_of(python(script, store)) == "/forked\n[0, 0, 0, 0]\n"
    with Memory(store) as memory:
        assert (len(texts(memory, "ana")), len(texts(memory, "ben"))) == (8, 100)


def test_a_child_refuses_a_file_that_could_not_be_closed_for_the_fork(models):
    models.is_answering.clear()
    script = """
import os, threading, remanent._handle
remanent._handle._CLOSE_SECONDS = 0.2
threading.Thread(target=memory.settle, daemon=True).start()
input()
if os.fork() == 0:
    try:
        memory.add("ana", "From the child")
    except remanent.StoreError as error:
        print("spawn" in str(error), flush=True)
    os._exit(0)
os.wait()
print(len(memory.list_messages("ana")["items"]))
"""
    process = python(WITH_LLM + script, "no", stdin=-1)
    wait_until(lambda: models.calls("info_filter"))
    process.stdin.write("\n")
    assert output_of(process) == "True\n1\n"


def test_closing_lets_go_of_the_file_and_calls_do_not_pile_up_threads(tmp_path):
    with Memory(tmp_path / "own.db") as memory:
        before = threading.active_count()
        for n in range(200):
            memory.file_exists(f"/{n}")
        assert threading.active_count() < before + 10
        memory.add("ana", "I keep bees.")
        assert is_open(tmp_path / "own.db")
    assert not is_open(tmp_path / "own.db")
