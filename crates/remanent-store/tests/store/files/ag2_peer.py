"""AG2's own Redis store, driven by lines of JSON: `[method, argument, ...]` in, the result out.

`["heard"]` gives the paths that its watcher has reported since the last time.
"""

import asyncio
import json
import sys

from ag2.knowledge import RedisKnowledgeStore


async def serve(url: str, prefix: str) -> None:
    store = RedisKnowledgeStore(url, key_prefix=prefix, poll_interval_s=0.05)
    heard: list[str] = []

    async def hear(path: str) -> None:
        heard.append(path)

    subscription = await store.on_change("/", hear)
    while line := await asyncio.to_thread(sys.stdin.buffer.readline):
        method, *arguments = json.loads(line)
        if method == "heard":
            result = heard.copy()
            heard.clear()
        else:
            result = await getattr(store, method)(*arguments)
        print(json.dumps(result), flush=True)
    await subscription.close()
    await store.close()


if __name__ == "__main__":
    asyncio.run(serve(*sys.argv[1:]))
