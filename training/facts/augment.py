"""Recombines labelled data, to teach what writers seldom repeat: that the frame and not the content
says whose words they are, that a list holds several facts, and that any value fills a slot."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from .corpus import Conversation, Fact, Message, Pair, Span

# Another value of one of these replaces the old one, and of these adds to it.
SINGLE = {"name", "age", "birthday", "home", "employer", "job", "school", "partner", "car"}
MULTIPLE = {"allergy", "language", "condition"}
ADDITION = re.compile(r"\b(also|too|second|another|side|part|weekends?|as well|other)\b", re.I)
NUMBER = re.compile(r"\d+")
JOINTS = [", ", ". ", ". ", " and ", " and ", ", and ", " but ", "\n"]


def spliced(message: Message, span: Span, text: str) -> Message:
    """The message with other words in `span`, and its labels moved to match."""

    def moved(own: Span) -> Span:
        shift = len(text) - (span[1] - span[0])
        return own[0] + shift * (own[0] >= span[1]), own[1] + shift * (own[1] >= span[1])

    facts = [
        replace(it, span=moved(it.span), values=[(slot, moved(at)) for slot, at in it.values])
        for it in message.facts
    ]
    voices = [(voice, moved(at)) for voice, at in message.voices]
    whole = message.text[: span[0]] + text + message.text[span[1] :]
    return replace(message, text=whole, facts=facts, voices=voices)


def alone(message: Message, fact: Fact) -> Message:
    start, end = fact.span
    own = Message("U", message.text[:end], facts=[fact])
    return spliced(own, (0, start), "") if start else own


class Augmenter:
    def __init__(self, messages: Iterable[Message], chance: random.Random) -> None:
        self.chance = chance
        self.facts = [alone(it, fact) for it in messages for fact in it.facts if not fact.link]
        self.facts = [it for it in self.facts if it.facts[0].topic and len(it.text) < 70]
        self.personal = [it for it in self.facts if re.match(r"(i|im|ive|my|we)\b", it.text, re.I)]
        self.by_slot: dict[str, list[Message]] = defaultdict(list)
        for message in self.facts:
            for slot, _ in message.facts[0].values:
                self.by_slot[slot].append(message)
        self.with_slot = [it for it in self.personal if it.facts[0].values]

    def statement(self) -> Message:
        return self.chance.choice(self.chance.choice([self.personal, self.with_slot]))

    def revalued(self, message: Message) -> Message:
        """The message with other values in its slots."""
        for number, fact in enumerate(message.facts):
            for at, (slot, _) in enumerate(fact.values):
                if slot in SINGLE | MULTIPLE and not any(it.link for it in message.facts[1:]):
                    span = message.facts[number].values[at][1]
                    message = spliced(message, span, value(self.any_with(slot), slot))
        return message

    def any_with(self, slot: str) -> Message:
        return self.chance.choice(self.by_slot[slot])

    def reframed(self, message: Message) -> Message:
        """Someone's real facts, in place of the words that were not this speaker's."""
        words = ". ".join(self.statement().text for _ in range(self.chance.choice([1, 1, 2])))
        start, end = self.chance.choice(message.voices)[1]
        lead = re.match(r"[A-Z]\w+( \w+)?: |[^\n]{2,25},\n+", message.text[start:end])
        return spliced(message, (start + (lead.end() if lead else 0), end), words)

    def listed(self) -> Message:
        """Several facts in one message, which may share their "I"."""
        message = Message("U")
        for _ in range(self.chance.choice([2, 2, 3])):
            said = self.statement()
            joint = self.chance.choice(JOINTS) if message.text else ""
            fact = said.facts[0]
            if joint == " and " and len(message.facts) == 1 and self.chance.random() < 0.7:
                subject, _, rest = said.text.partition(" ")
                if subject.lower() == "i" and message.text[:2].lower() == "i " and rest:
                    said = spliced(said, (0, 2), "")
                    fact = replace(said.facts[0], span=(0, len(rest)), link=("+", message.text[0]))
            said = spliced(replace(said, facts=[fact]), (0, 0), message.text + joint)
            message = replace(said, facts=message.facts + said.facts)
        return message

    def context(self, chats: list[Conversation], speaker: str) -> Conversation:
        """Two turns from elsewhere, which must not change how a clear fact is read."""
        turns = self.chance.choice(chats)
        end = self.chance.randint(1, len(turns))
        if any(turn.play or turn.voices for turn in turns[: end + 1]):
            return []
        own = (replace(it, speaker=it.speaker if it.speaker in "AQ" else speaker) for it in turns)
        return list(own)[:end]

    def pairs(self, count: int) -> Iterator[Pair]:
        """A slot, or a lone number, with another value."""
        plain = [it for it in self.facts if it.facts[0].kind == "lasting"]
        plain = [it for it in plain if len(it.text) < 45 and not ADDITION.search(it.text)]
        slotted = [it for it in plain if len(it.facts[0].values) == 1]
        counted = [it for it in plain if len(NUMBER.findall(it.text)) == 1]
        for earlier in self.chance.choices(slotted, k=count):
            [(slot, span)] = earlier.facts[0].values
            other = self.chance.choice([it for it in slotted if it.facts[0].values[0][0] == slot])
            words = value(other, slot)
            if slot in SINGLE | MULTIPLE and not set(words.lower().split()) & set(
                earlier.text.lower().split()
            ):
                later = other if self.chance.random() < 0.6 else spliced(earlier, span, words)
                yield "change" if slot in SINGLE else "both", earlier, later
        for earlier in self.chance.choices(counted, k=count // 5):
            [number] = NUMBER.finditer(earlier.text)
            words = str(int(number[0]) + self.chance.randint(1, 9) * 10 ** (len(number[0]) // 2))
            yield "change", earlier, spliced(earlier, number.span(), words)


def value(message: Message, slot: str) -> str:
    start, end = next(span for own, span in message.facts[0].values if own == slot)
    return message.text[start:end]
