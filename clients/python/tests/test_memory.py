"""`Memory` and `AsyncMemory`, the same on every store and through a server."""

import asyncio
import inspect
import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta, timezone

import pytest

import remanent
import support
from remanent import AsyncMemory, Memory

ODD = "o'hara\"} | * & a=b+c%20/林"


def texts(page):
    return [item["text"] for item in page["items"]]


def test_adds_recalls_and_forgets_for_one_user_alone(memory):
    said = datetime(2024, 3, 1, 9, 30, tzinfo=timezone(timedelta(hours=1)))
    id = memory.add(ODD, "Femke has my spare key since yesterday.", time=said, metadata={"n": [1]})
    memory.add("ben", "My spare key is under the mat.")

    recalled = memory.recall(ODD, "Who has my spare key?", kinds=["message"])
    assert [hit["id"] for hit in recalled["hits"]] == [id]
    assert "Femke" in recalled["context"]
    (message,) = memory.list_messages(ODD)["items"]
    assert (message["time"], message["metadata"]) == ("2024-03-01T09:30:00+01:00", {"n": [1]})
    assert message["dates"][0]["from"] == "2024-02-29"

    memory.forget(ODD, all=True)
    assert [user["id"] for user in memory.list_users()["items"]] == ["ben"]


def test_forgetting_follows_what_was_recalled_and_outlasts_an_import(memory, tmp_path):
    memory.add("ana", "Femke has my spare key.", id="m")
    memory.add("ana", "Gone already", expires_at=datetime(2020, 1, 1))
    included = memory.recall("ana", "Who has my spare key?")["included"]
    memory.add("ana", "Ask Femke.", conversation="c", role="assistant", exposed_to=included)
    memory.export_memory(tmp_path / "export")

    target = {"conversation": "default", "message": "m"}
    assert len(memory.forget("ana", dry_run=True, **target)["redacted"]) == 1
    memory.forget("ana", **target)
    assert memory.import_memory(tmp_path / "export")["forgotten"] >= 2
    assert texts(memory.list_messages("ana")) == ["Ask […]."]
    assert memory.import_memory(tmp_path / "export", revive=True)["added"] == 1


def test_facts_have_a_history_and_none_differs_from_no_argument(memory):
    said = [("I live in Ghent.", "2023-01-05"), ("I live in Lyon now.", "2024-01-05")]
    added = memory.add_messages(
        [{"user": "ana", "text": t, "time": at} for t, at in said], wait=True
    )
    assert (added["facts"], added["pending"]) == (2, [])
    assert "Lyon" in "".join(texts(memory.list_facts("ana")))
    then = memory.list_facts("ana", as_of=datetime(2023, 6, 1), kinds=["observation", "manual"])
    assert "Ghent" in "".join(texts(then))

    fact = memory.add_fact("ana", "Has a cold", expires_at="2999-01-01T00:00:00Z")
    assert "expires_at" in memory.edit_fact("ana", fact["id"], text="Has a bad cold")
    assert "expires_at" not in memory.edit_fact("ana", fact["id"], expires_at=None)


def test_pages_conversations_state_and_vectors(memory):
    memory.create_conversation("c1", "ana", title="Trip")
    memory.append_messages("c1", ({"user": "ana", "text": f"step {n}"} for n in range(5)))
    first = memory.list_messages("ana", limit=3)
    rest = memory.list_messages("ana", cursor=first["next"])
    assert texts(first) + texts(rest) == [f"step {n}" for n in range(5)]
    assert texts(memory.get_history("ana", "c1", last=1, roles=["user", "tool"])) == ["step 4"]

    memory.set_working_memory("Packing", conversation="c1")
    assert memory.get_working_memory(conversation="c1")["content"] == "Packing"
    memory.upsert_vectors([{"id": "a", "vector": [1, 0]}, {"id": "b", "vector": [0, 1]}])
    assert memory.search_vectors((0.1, 0.9), limit=1)["items"][0]["item"]["id"] == "b"


def test_failures_are_ordinary_exceptions(memory):
    with pytest.raises(ValueError, match="`user` is empty"):
        memory.recall("", "anything")
    with pytest.raises(remanent.InvalidInputError, match="text_bytes"):
        memory.add("ana", "x" * (2 << 20))
    with pytest.raises(remanent.InvalidInputError, match="surrogate"):
        memory.add("ana", "\ud800")
    with pytest.raises(TypeError, match="object cannot be JSON"):
        memory.add("ana", "hello", metadata={"at": object()})
    with pytest.raises(LookupError) as missing:
        memory.read_file("/nowhere")
    assert pickle.loads(pickle.dumps(missing.value)).code == "not_found"
    memory.write_file("/once", "a", if_version=None)
    with pytest.raises(remanent.ConditionFailedError):
        memory.write_file("/once", "b", if_version=None)
    assert memory.list_users()["items"] == []

    memory.close()
    with pytest.raises(ValueError, match="closed"):
        memory.list_users()


def test_an_export_is_imported_and_a_failed_one_leaves_the_file(memory, tmp_path):
    memory.add("ana", "I keep bees.")
    path = tmp_path / "ana.jsonl"
    memory.export_memory(path, user="ana")
    assert path.stat().st_mode & 0o077 == 0
    with pytest.raises(ValueError):
        memory.export_memory(path, user="")

    memory.forget("ana", all=True)
    memory.import_memory(path)
    assert texts(memory.list_messages("ana")) == ["I keep bees."]
    with pytest.raises(OSError, match="absent.jsonl"):
        memory.import_memory(tmp_path / "absent.jsonl")


def test_a_watcher_follows_changes_and_resumes_from_its_cursor(memory):
    with memory.watch_files("/notes") as watcher:
        memory.write_file("/other", "unwatched")
        version = memory.write_file("/notes/a", "1")["version"]
        assert watcher.wait() == [{"event": "written", "path": "/notes/a", "version": version}]
        assert watcher.wait(0.05) == []
    memory.delete_file("/notes")
    with memory.watch_files("/notes", cursor=watcher.cursor) as later:
        assert next(iter(later)) == {"event": "deleted", "path": "/notes/a"}


def test_threads_and_coroutines_lose_nothing(store, memory):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: memory.add("ana", f"Shelf {n} holds jar {n}"), range(40)))

    async def more():
        async with AsyncMemory(store) as own, await own.watch_files() as watcher:
            await asyncio.gather(*(own.add("ana", f"Crate {n} is empty") for n in range(60)))
            await own.write_file("/done", "yes")
            assert (await anext(aiter(watcher)))["path"] == "/done"
            with pytest.raises(remanent.NotFoundError):
                await own.get_conversation("absent")

    asyncio.run(more())
    assert len(set(texts(memory.list_messages("ana", limit=200)))) == 100


def test_both_classes_have_every_operation_with_the_same_parameters():
    document = json.loads((support.PROJECT / "../../docs/openapi.json").read_text("utf-8"))
    routes = [it for path, it in document["paths"].items() if path.startswith("/v1/")]
    names = [op["operationId"] for it in routes for op in it.values() if op["tags"] != ["proxy"]]
    for name in ["add", "close", *names]:
        blocking, awaited = getattr(Memory, name), getattr(AsyncMemory, name)
        assert inspect.iscoroutinefunction(awaited)
        assert inspect.signature(blocking).parameters == inspect.signature(awaited).parameters


def test_the_default_store_is_the_commands(monkeypatch, tmp_path):
    monkeypatch.delenv("REMANENT_STORE")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    with Memory() as memory:
        memory.add("ana", "I row on Sundays.")
    assert "Sundays" in support.command("recall", "--user", "ana", "When do I row?")


def test_credentials_are_masked_unless_revealed_or_kept(monkeypatch):
    text = "My wifi password is hunter22."
    with Memory() as memory:
        memory.add("ana", text)
        assert "is [secret]." in memory.recall("ana", "wifi password")["context"]
        assert text in memory.recall("ana", "wifi password", reveal_secrets=True)["context"]
    monkeypatch.setenv("REMANENT_SECRETS", "redact")
    with Memory(secrets="keep") as memory:
        assert text in memory.recall("ana", "wifi password")["context"]
    with Memory() as memory:
        memory.add("ben", text)
        assert text not in memory.recall("ben", "wifi password", reveal_secrets=True)["context"]


def test_settings_are_applied_and_mistakes_are_named_without_secrets(models):
    llm = {"model": "scripted", "url": models.url}
    with Memory(model="none", llm=llm, tenant="shop", limits={"text_bytes": 20}) as memory:
        assert memory.add_messages([{"user": "ana", "text": "I fence."}], wait=True)["facts"] == 1
        assert models.calls("get_observation")[0]["model"] == "scripted"
        with pytest.raises(ValueError, match="limit of 20"):
            memory.add("ana", "x" * 21)
    assert Memory(model="none").list_users()["items"] == []

    for store, settings, cause in [
        (None, {"modle": "none"}, "modle"),
        (None, {"llm": "hunter2"}, "`llm`"),
        (None, {"api_key": "hunter2"}, "http://"),
        ("http://127.0.0.1:1", {"model": "none"}, "for the server to set"),
        ("http://ana:hunter2@127.0.0.1:1", {}, "api_key"),
        ("postgres:/ana:hunter2@db/memory", {}, "start like"),
        ("mongodb://ana:hunter2@db", {}, "no back end"),
    ]:
        with pytest.raises(remanent.InvalidInputError, match=cause) as refusal:
            Memory(store, **settings)
        assert "hunter2" not in str(refusal.value)


def test_a_servers_keys_are_sent_and_its_refusals_raised(tmp_path, monkeypatch):
    path = tmp_path / "keyed.db"
    made = json.loads(support.command("--store", path, "--json", "keys", "create", "--user", "ana"))
    with support.remanent_server(path) as url:
        with pytest.raises(remanent.UnauthorizedError):
            Memory(url).list_users()
        memory = Memory(url, api_key=made["secret"])
        memory.add("ana", "I keep bees.")
        with pytest.raises(remanent.ForbiddenError):
            memory.recall("ben", "bees")
        with pytest.raises(remanent.InvalidInputError):
            memory.write_file("/huge", "x" * (65 << 20))
        monkeypatch.setenv("REMANENT_API_KEY", made["secret"])
        assert Memory(url).get_access()["user"] == "ana"
    with pytest.raises(ConnectionError, match="no reply from 127.0.0.1"):
        memory.list_users()


def test_a_watcher_misses_nothing_while_its_server_restarts(tmp_path):
    path, port = tmp_path / "watched.db", support.free_port()
    with support.remanent_server(path, port) as url:
        watcher = Memory(url).watch_files()
    Memory(path).write_file("/meanwhile", "x")
    assert watcher.wait(0.3) == []
    with support.remanent_server(path, port), watcher:
        assert [event["path"] for event in watcher.wait(60)] == ["/meanwhile"]


def test_something_else_at_the_url_is_not_taken_for_an_answer(models):
    with pytest.raises(remanent.UnavailableError, match="not as Remanent does"):
        Memory(models.url).read_file("/a")
