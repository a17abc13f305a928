"""Makes one long history out of a set's short ones."""

import random
from collections.abc import Iterator

from served import Record

USER = "one"


def long_history(messages: list[Record], count: int) -> Iterator[Record]:
    """Everyone's messages as one user's, and again in new conversations until there are enough.

    Plain repeats would share their vectors and merge into the same facts, which flatters. So after
    the first time, the second half of each text is another message's.
    """
    chance = random.Random(1)
    for number in range(count):
        lap, place = divmod(number, len(messages))
        message = messages[place]
        text = spliced(message["text"], chance.choice(messages)["text"]) if lap else message["text"]
        conversation = f"{lap}/{message['user']}/{message['conversation']}"
        yield {**message, "user": USER, "conversation": conversation, "text": text}


def spliced(first: str, second: str) -> str:
    start, end = first.split(), second.split()
    return " ".join(start[: len(start) // 2] + end[len(end) // 2 :])
