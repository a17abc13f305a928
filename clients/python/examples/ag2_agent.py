"""An AG2 agent whose knowledge outlives it. It needs `pip install ag2`.

A scripted model stands in for yours, so there is no key to set.
"""

import asyncio
import json

from ag2 import Agent, KnowledgeConfig
from ag2.events import ToolCallEvent
from ag2.testing import TestConfig

from remanent.ag2 import KnowledgeStore


async def main() -> None:
    store = KnowledgeStore("knowledge.db")  # Or "redis://…", "postgres://…" or "http://…".

    note = {"action": "write", "path": "/memory/working.md", "content": "Ana takes the ferry."}
    model = TestConfig(ToolCallEvent(name="knowledge", arguments=json.dumps(note)), "Noted.")
    agent = Agent("helper", config=model, knowledge=KnowledgeConfig(store=store))
    reply = await agent.ask("Remember that I take the ferry.")
    print(reply.body)
    await store.close()

    later = KnowledgeStore("knowledge.db")
    print(await later.list("/"))
    print(await later.read("/memory/working.md"))


asyncio.run(main())
