"""The knowledge stores, against AG2 itself."""

import asyncio
import json
import random
import uuid

import ag2.knowledge
import pytest
import redis.asyncio
from ag2 import Agent, KnowledgeConfig
from ag2.events import ToolCallEvent
from ag2.policies import WorkingMemoryPolicy
from ag2.testing import TestConfig, TrackingConfig

import remanent
import support
from remanent.ag2 import KnowledgeStore, RedisKnowledgeStore

NAMES = ["a", "a.txt", "ab", "b", "..", "*", "x y", "é", "林", "%2F", "a:b", "", "?&#+"]
TEXTS = ["", "plain\n", "héllo", "林悦", "😀", "\x00\r\n", "long " * 4000]


@pytest.fixture
def prefix():
    return f"test:{uuid.uuid4().hex}"


async def outcome(store, method, *arguments):
    try:
        return await getattr(store, method)(*arguments)
    except UnicodeDecodeError:
        return UnicodeDecodeError


async def agree_with_ag2(stores, seed):
    """Spreads random calls over `stores`, which share data, and compares with AG2's store."""
    rng, model = random.Random(seed), ag2.knowledge.MemoryKnowledgeStore()
    weights = {
        "write": 3,
        "append": 4,
        "read": 3,
        "read_range": 4,
        "list": 3,
        "exists": 2,
        "delete": 1,
    }
    for step, method in enumerate(rng.choices(list(weights), list(weights.values()), k=600)):
        names = rng.choices(NAMES, k=rng.choice([0, 1, 1, 1, 2, 2, 2, 3]))
        arguments = [rng.choice(["/", "", "//"]) + "/".join(names) + rng.choice(["", "/"])]
        if method in ("write", "append"):
            arguments.append(rng.choice(TEXTS))
        elif method == "read_range":
            arguments += [rng.choice([0, 1, 2, 6, 8190]), rng.choice([None, 0, 3, 7, 9000, 10**20])]
        ours = await outcome(rng.choice(stores), method, *arguments)
        assert ours == await outcome(model, method, *arguments), (seed, step, method, arguments[0])


async def heard(queue):
    return await asyncio.wait_for(queue.get(), 60)


async def follows_changes(store, writer):
    paths = asyncio.Queue()

    async def fail_after_noting(path):
        paths.put_nowait(path)
        raise RuntimeError

    await writer.write("/notes/old", "here before")
    subscription = await store.on_change("notes/", fail_after_noting)
    await writer.write("/notes2", "not beneath it")
    await writer.append("/notes/deep/a", "1")
    assert await heard(paths) == "/notes/deep/a"
    await writer.delete("/notes")
    assert {await heard(paths), await heard(paths)} == {"/notes/deep/a", "/notes/old"}
    await subscription.close()
    await subscription.close()
    await writer.write("/notes/late", "unheard")
    await asyncio.sleep(0.3)
    assert paths.empty()


def test_random_operations_agree_with_ag2s_memory_store(store):
    asyncio.run(agree_with_ag2([KnowledgeStore(store)], seed=1))


def test_random_operations_agree_while_taking_turns_with_ag2s_redis_store(redis_url, prefix):
    async def main():
        theirs = ag2.knowledge.RedisKnowledgeStore(redis_url, key_prefix=prefix)
        ours = RedisKnowledgeStore(redis_url, key_prefix=prefix + "::")
        await agree_with_ag2([ours, theirs], seed=2)
        assert await ours.list_versions_under("") == await theirs.list_versions_under("")
        await theirs.close()

    asyncio.run(main())


def test_changes_that_are_asked_for_at_once_land_in_that_order(store):
    lines = [f"{number}\n" * (1 + number % 3 * 500) for number in range(60)]

    async def main():
        files = KnowledgeStore(store)
        start = [files.write("/log", "old"), files.delete("/log"), files.write("/log", "new")]
        offsets = (await asyncio.gather(*start, *(files.append("/log", it) for it in lines)))[3:]
        assert await files.read("/log") == "new" + "".join(lines)
        assert offsets == [len("new" + "".join(lines[:count])) for count in range(60)]
        await files.close()

    asyncio.run(main())


def test_an_agent_bootstraps_logs_and_reads_its_working_memory(store):
    def agent(*turns):
        model = TrackingConfig(TestConfig(*turns))
        knowledge = KnowledgeConfig(store=KnowledgeStore(store))
        return model, Agent(
            "tutor", config=model, knowledge=knowledge, assembly=[WorkingMemoryPolicy()]
        )

    async def main():
        note = {"action": "write", "path": "/memory/working.md", "content": "Ana plays the oboe."}
        _, first = agent(ToolCallEvent(name="knowledge", arguments=json.dumps(note)), "Noted.")
        assert (await first.ask("I play the oboe.")).body == "Noted."

        files = KnowledgeStore(store)
        assert isinstance(files, ag2.knowledge.KnowledgeStore)
        assert await files.read("/.initialized") == "tutor"
        assert await files.list() == [".initialized", "SKILL.md", "artifacts/", "log/", "memory/"]
        (log,) = [name for name in await files.list("/log") if name.endswith(".jsonl")]
        events = [json.loads(line) for line in (await files.read(f"/log/{log}")).splitlines()]
        assert "I play the oboe." in json.dumps(events[0])

        model, second = agent("The oboe.")
        await second.ask("What do I play?")
        assert "Ana plays the oboe." in "".join(model.calls[0].prompt)

    asyncio.run(main())


def test_changes_are_heard_and_rival_appends_all_land(store):
    async def main():
        stores = [KnowledgeStore(store) for _ in range(4)]
        await follows_changes(stores[0], stores[1])
        offsets = await asyncio.gather(*(it.append("/wal", "line\n") for it in stores * 10))
        assert sorted(offsets) == list(range(0, 200, 5))

    asyncio.run(main())


def test_ag2s_writes_to_its_keys_are_heard(redis_url, prefix):
    async def main():
        theirs = ag2.knowledge.RedisKnowledgeStore(redis_url, key_prefix=prefix)
        ours = RedisKnowledgeStore(redis_url, key_prefix=prefix, poll_interval_s=0)
        await follows_changes(ours, theirs)
        await theirs.close()

    asyncio.run(main())


def test_spaces_are_apart_and_an_erasure_is_heard_as_deletions():
    async def main():
        memory, paths = remanent.AsyncMemory(), asyncio.Queue()
        one, other = KnowledgeStore(memory, space="one"), KnowledgeStore(space="other")
        await one.write("/a", "1")
        assert not await other.exists("/")
        await one.on_change("/", paths.put)
        await one.close()
        await memory.erase_space("one")
        assert await heard(paths) == "/a"
        with pytest.raises(ValueError, match="negative"):
            await one.read_range("/a", -2)

    asyncio.run(main())


def test_a_client_gives_its_address_login_and_database():
    async def main(url):
        port = int(url.rpartition(":")[2])
        client = redis.asyncio.Redis(host="127.0.0.1", port=port, db=3, password="p@ss/?#%")
        store = RedisKnowledgeStore(client)
        await store.write("/a", "é")
        await store.close()
        assert await client.get("ag2:knowledge:/a") == "é".encode()

        spelt = f"redis://:p%40ss%2F%3F%23%25@127.0.0.1:{port}?db=3&socket_timeout=2.5&protocol=3"
        assert await RedisKnowledgeStore(spelt).read("/a") == "é"
        await client.set("ag2:knowledge:/a", b"\xff")
        with pytest.raises(UnicodeDecodeError):
            await store.read("/a")
        await client.aclose()

    with support.redis_server("--requirepass", "p@ss/?#%") as url:
        asyncio.run(main(url))


def test_a_cluster_client_gives_its_nodes():
    async def main(url):
        admin = redis.asyncio.from_url(url)
        await admin.execute_command("CLUSTER", "ADDSLOTSRANGE", 0, 16383)
        while "ok" not in str(await admin.execute_command("CLUSTER", "INFO")).split(",")[0][:30]:
            await asyncio.sleep(0.05)
        store = RedisKnowledgeStore(redis.asyncio.RedisCluster.from_url(url), key_prefix="{ag2}")
        await store.write("/a", "1")
        assert await admin.get("{ag2}:/a") == b"1"
        await admin.aclose()

    options = ["--cluster-enabled", "yes", "--cluster-port", support.free_port()]
    with support.redis_server(*options, "--cluster-announce-ip", "127.0.0.1") as url:
        asyncio.run(asyncio.wait_for(main(url), 60))


def test_a_client_without_an_address_of_its_own_is_refused():
    sentinel = redis.asyncio.Sentinel([("127.0.0.1", 1)]).master_for("main")
    for client in (redis.asyncio.Redis(unix_socket_path="redis.sock"), sentinel, object()):
        with pytest.raises(ValueError, match="give a redis:// URL"):
            RedisKnowledgeStore(client)


def test_it_needs_neither_ag2_nor_redis_py():
    script = "import sys, remanent.ag2; print({'ag2', 'redis'} & set(sys.modules))"
    assert support.output_of(support.python(script)) == "set()\n"
