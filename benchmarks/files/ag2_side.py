"""Times AG2's own Redis store on files that are there already, and prints the medians as JSON."""

import asyncio
import json
import random
import statistics
import sys
import time
from collections.abc import Awaitable, Callable

from ag2.knowledge import RedisKnowledgeStore


async def measure(url: str, prefix: str, folders: int, size: int, seconds: int) -> None:
    store = RedisKnowledgeStore(url, key_prefix=prefix)
    content = "x" * size
    changes: asyncio.Queue[str] = asyncio.Queue()

    async def median(
        call: Callable[[str], Awaitable[object]], expected: object, pause: float = 0
    ) -> float:
        times: list[float] = []
        began = time.perf_counter()
        while len(times) < 11 or time.perf_counter() - began < seconds:
            await asyncio.sleep(random.uniform(0, pause))
            start = time.perf_counter()
            answer = await call(f"/folders/{len(times) * 7919 % folders}")
            times.append(time.perf_counter() - start)
            if answer != expected:
                raise SystemExit("a wrong answer")
        return statistics.median(times)

    async def write_until_heard(_: str) -> str:
        await store.write("/folders/0/0.md", content)
        return await changes.get()

    medians = {
        "list": await median(store.list, [f"{file}.md" for file in range(10)]),
        "missed exists": await median(lambda folder: store.exists(f"{folder}/10.md"), False),
        "write": await median(lambda folder: store.write(f"{folder}/0.md", content), None),
        "read": await median(lambda folder: store.read(f"{folder}/1.md"), content),
    }
    subscription = await store.on_change("/folders/0", changes.put)
    medians["write, until heard"] = await median(write_until_heard, "/folders/0/0.md", pause=0.5)
    await subscription.close()
    await store.close()
    print(json.dumps(medians))


if __name__ == "__main__":
    url, prefix, folders, size, seconds = sys.argv[1:]
    asyncio.run(measure(url, prefix, int(folders), int(size), int(seconds)))
