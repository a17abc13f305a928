"""Adds and recalls, with no server and no key. The first run downloads a 90 MB model."""

import remanent

with remanent.Memory("quickstart.db") as memory:
    memory.add("ana", "I left my spare key with Femke, next door.", id="key")
    memory.add("ana", "We live in Ghent.", id="home", time="2023-05-02T18:00:00+02:00")
    memory.add("ana", "We moved to Lyon last month.", id="move")
    memory.settle()  # Finishes now what the background would do in a moment.

    print(memory.recall("ana", "I'm locked out. Who can let me in with a key?")["context"])
    for fact in memory.list_facts("ana", status="all")["items"]:
        print(f"{fact['status']:>10}  {fact['text']}")
