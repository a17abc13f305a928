"""The records that `Memory` takes and gives, which are plain dictionaries.

Generated from docs/openapi.json by tools/generate.py.
"""

import sys
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any, Literal, TypedDict

if sys.version_info >= (3, 11):
    from typing import NotRequired
elif TYPE_CHECKING:
    from typing_extensions import NotRequired

__all__ = [
    "Access",
    "Added",
    "Answer",
    "Appended",
    "Cause",
    "Conversation",
    "ConversationOrder",
    "ConversationPage",
    "Count",
    "DateRange",
    "Deleted",
    "Embedding",
    "Embeddings",
    "EncodedVector",
    "EncodingFormat",
    "Exists",
    "Fact",
    "FactKind",
    "FactPage",
    "FactStatus",
    "FactsWanted",
    "File",
    "FileEvent",
    "FileRange",
    "FileVersions",
    "Forgotten",
    "Hit",
    "HitKind",
    "Imported",
    "Message",
    "MessageId",
    "MessageList",
    "MessagePage",
    "Moved",
    "Names",
    "NewMessage",
    "Nothing",
    "Notice",
    "NoticeKind",
    "Operation",
    "OperationList",
    "Outcome",
    "OutcomeList",
    "Problem",
    "Recalled",
    "RecordId",
    "RecordKind",
    "Role",
    "Settled",
    "Step",
    "StepList",
    "Texts",
    "Transcript",
    "TranscriptPage",
    "Turns",
    "User",
    "UserPage",
    "VectorHit",
    "VectorHitList",
    "VectorItem",
    "WorkflowState",
    "WorkflowStatePage",
    "WorkingMemory",
    "Written",
]

Role = Literal["user", "assistant", "system", "tool"]

RecordKind = Literal[
    "message",
    "fact",
    "insight",
    "conversation",
    "step",
    "working_memory",
    "workflow_state",
    "vector",
    "file",
]


class RecordId(TypedDict):
    """Names one of a user's records. As input, a string is read as the `id` of a message or a
    fact.
    """

    # Without it, this names any message or fact with the id.
    kind: "NotRequired[RecordKind | None]"
    # Its id.
    id: str
    # The conversation of a message or a step.
    conversation: "NotRequired[str | None]"
    # The collection of a vector item.
    collection: "NotRequired[str | None]"


class NewMessage(TypedDict):
    """A message to store. Only `user` and `text` (or `parts`) are required. Reading one from
    JSON is tolerant: it takes `content` for `text`, keys in any case, numeric ids and the like,
    and keeps unknown keys in `metadata`.
    """

    # Whose memory it goes into.
    user: str
    # The conversation that it belongs to. Default: `default`.
    conversation: "NotRequired[str | None]"
    # Its id within the conversation. Writing an id again replaces that message. Default: a new
    # id.
    id: "NotRequired[str | None]"
    # Which side it comes from.
    role: "NotRequired[Role]"
    # Who spoke.
    name: "NotRequired[str | None]"
    # When it was said. Default: the time of receipt.
    time: "NotRequired[datetime | str | None]"
    # What was said. If empty, it is taken from the text parts.
    text: "NotRequired[str]"
    # Structured content, such as tool calls and files, which comes back unchanged.
    parts: "NotRequired[Sequence[Any] | None]"
    # The agent that took part.
    agent: "NotRequired[str | None]"
    # Your own data, which comes back unchanged.
    metadata: "NotRequired[Mapping[str, Any]]"
    # When it is deleted by itself.
    expires_at: "NotRequired[datetime | str | None]"
    # What was recalled for this reply: a recall's `included`. Forgetting one of those redacts
    # it.
    exposed_to: "NotRequired[Sequence[RecordId]]"
    # The messages and facts that it was made from. Forgetting one of those erases it.
    derived_from: "NotRequired[Sequence[RecordId]]"


NoticeKind = Literal[
    "keywords_only",
    "model_changed",
    "unembedded",
    "not_reranked",
    "no_messages",
    "unfinished",
    "ignored_reply",
    "ignored_setting",
    "damaged",
    "search_unavailable",
]


class Notice(TypedDict):
    """Why a result may be poorer than it could be, and what to do about it."""

    # Which case it is.
    code: NoticeKind
    # The same, for people.
    message: str


class Added(TypedDict):
    # Their ids, in the order given. They are durable.
    ids: list[str]
    # With `wait`, how many facts they gave.
    facts: "NotRequired[int | None]"
    # With `wait`, the ids whose work was not finished by the deadline.
    pending: "NotRequired[list[str] | None]"
    # With `wait`, the ids whose work failed. It is tried again.
    failed: "NotRequired[list[str] | None]"
    # Why.
    notices: "NotRequired[list[Notice]]"


DateRange = TypedDict("DateRange", {"text": str, "from": str, "to": str})


class Message(TypedDict):
    """A stored message, with its defaults filled in and the dates that it mentions resolved."""

    # Whose memory it is in.
    user: str
    # The conversation that it belongs to.
    conversation: str
    # Its id within the conversation.
    id: str
    # Which side it comes from.
    role: Role
    # Who spoke.
    name: "NotRequired[str | None]"
    # When it was said.
    time: str
    # What was said. Empty only if it has parts and none of them is text.
    text: str
    # Structured content, as it was written.
    parts: "NotRequired[list[Any] | None]"
    # The agent that took part.
    agent: "NotRequired[str | None]"
    # The writer's own data.
    metadata: dict[str, Any]
    # When it is deleted by itself.
    expires_at: "NotRequired[str | None]"
    # What was recalled for this reply.
    exposed_to: "NotRequired[list[RecordId]]"
    # The messages and facts that it was made from.
    derived_from: "NotRequired[list[RecordId]]"
    # The dates that the text mentions.
    dates: list[DateRange]


class MessagePage(TypedDict):
    """Part of a long list."""

    # This part.
    items: list[Message]
    # The cursor for the next part, if there is one.
    next: str | None


class Transcript(TypedDict):
    """A user's messages with one conversation id, whether or not that has a record."""

    # The conversation's id.
    conversation: str
    # The start of its first message.
    opening: str
    # When that was said.
    first_message_at: str
    # When its latest was said.
    last_message_at: str


class TranscriptPage(TypedDict):
    """Part of a long list."""

    # This part.
    items: list[Transcript]
    # The cursor for the next part, if there is one.
    next: str | None


class MessageList(TypedDict):
    """A whole list."""

    items: list[Message]


class Turns(TypedDict):
    """The end of a conversation, cut to fit a prompt."""

    # What came before the messages, if that was asked for and there is anything to tell.
    summary: "NotRequired[str | None]"
    # Oldest first.
    messages: list[Message]
    # Why the summary is not the LLM's, or a message is missing.
    notices: "NotRequired[list[Notice]]"


class Deleted(TypedDict):
    # How many there were.
    deleted: int


HitKind = Literal["message", "fact", "insight"]


class MessageId(TypedDict):
    """Names one of a user's messages."""

    # The conversation that it is in.
    conversation: str
    # Its id there.
    id: str


class Hit(TypedDict):
    """Something that was recalled."""

    # What it is.
    kind: HitKind
    # Its id.
    id: str
    # A message's conversation.
    conversation: "NotRequired[str | None]"
    # A message's role.
    role: "NotRequired[Role | None]"
    # Who spoke, or a fact's subject.
    name: "NotRequired[str | None]"
    # When it was first said.
    time: str
    # All of its text, with credentials masked and without any context block that it repeats.
    text: str
    # The part of a long text that best matches the query.
    excerpt: "NotRequired[str | None]"
    # The agent that took part.
    agent: "NotRequired[str | None]"
    # The writer's own data.
    metadata: dict[str, Any]
    # The dates that the text mentions.
    dates: list[DateRange]
    # The messages that a fact comes from.
    sources: "NotRequired[list[MessageId]]"
    # Whether what it says has been overtaken.
    superseded: "NotRequired[bool]"
    # Orders the hits of one query, and means nothing beyond that.
    score: float
    # From 0 to 1, and comparable between queries. From `Hit::RELEVANT` it enters the context.
    relevance: float
    # Each signal's share of the score, on request. The signals may differ between releases.
    explain: "NotRequired[dict[str, float] | None]"


class Recalled(TypedDict):
    """The answer to a `Query`."""

    # Best first. They are the best there is, which may not be good: see `Hit::relevance`.
    hits: list[Hit]
    # The relevant hits as a dated block for a prompt. Empty when none is relevant.
    context: str
    # What the block holds. Store it with the reply, as `exposed_to`.
    included: list[RecordId]
    # Why the answer may be poorer than it could be.
    notices: "NotRequired[list[Notice]]"


FactsWanted = Literal["current", "all"]

FactKind = Literal["observation", "manual", "insight"]

FactStatus = Literal["current", "superseded"]

Cause = Literal["changed", "contained", "edited", "replaced", "expired"]


class Fact(TypedDict):
    """Something that is, or was, true about someone. It has two time lines: when it held
    (`valid_from`, `valid_to`), and when the memory learned that (`recorded_at`,
    `superseded_at`).
    """

    # Unique within its user's memory, and kept through edits, export and import.
    id: str
    # Whose memory it is in.
    user: str
    # Whose life it tells of, and so who "I" is in its text: the speaker's name, or else the
    # user.
    subject: str
    # What it says.
    text: str
    # Where it came from.
    kind: FactKind
    # The part of the profile that an insight covers.
    attribute: "NotRequired[str | None]"
    # Whether it still holds.
    status: FactStatus
    # When it was first said.
    valid_from: str
    # When it stopped holding.
    valid_to: str | None
    # When it was stored.
    recorded_at: str
    # The id of the fact that took its place.
    superseded_by: str | None
    # When that was stored.
    superseded_at: "NotRequired[str | None]"
    # Why it is superseded.
    cause: "NotRequired[Cause | None]"
    # When it lapses, if it has been given a time.
    expires_at: "NotRequired[str | None]"
    # The agent that heard it.
    agent: str | None
    # The dates that it mentions.
    dates: list[DateRange]
    # The writer's own data, and an LLM's `keywords`.
    metadata: dict[str, Any]
    # The messages that say it, oldest first.
    sources: list[MessageId]


class FactPage(TypedDict):
    """Part of a long list."""

    # This part.
    items: list[Fact]
    # The cursor for the next part, if there is one.
    next: str | None


class Access(TypedDict):
    # The tenant that the caller reaches.
    tenant: str
    # The one user that they are limited to, if any.
    user: str | None
    # Whether they are refused every change.
    read_only: bool
    # Remanent's version.
    version: str


class User(TypedDict):
    """Someone who has a memory."""

    # Their id.
    id: str
    # How many messages they have.
    messages: int
    # When the latest was said.
    last_message_at: str | None


class UserPage(TypedDict):
    """Part of a long list."""

    # This part.
    items: list[User]
    # The cursor for the next part, if there is one.
    next: str | None


class Forgotten(TypedDict):
    """What was erased, and what was left. Each list names at most 1,000 records."""

    # The number of messages.
    messages: int
    # The number of facts, not counting insights and old wordings that went with them.
    facts: int
    # The records that stay, with the forgotten words replaced by an ellipsis in brackets.
    redacted: "NotRequired[list[RecordId]]"
    # The records that still have a name, a number or an uncommon word of the forgotten text.
    possible_copies: "NotRequired[list[RecordId]]"
    # The records whose writer had seen the forgotten text, and may have put it in other words.
    exposed: "NotRequired[list[RecordId]]"
    # The search engine was out of reach, or this process has none set, so its index still has
    # their vectors and digests. No recall finds them, and the next process to reach it deletes
    # them.
    search_pending: "NotRequired[bool]"


class Outcome(TypedDict):
    """How far the work on one message has come, or why an `operation` has failed. The message
    itself is safe either way.
    """

    # Whose memory it is in.
    user: str
    # Its conversation.
    conversation: str
    # Its id.
    id: str
    # The background operation that failed for this user, such as the one that writes the
    # profile. It is about no one message, so `conversation` and `id` are empty.
    operation: "NotRequired[str | None]"
    # How many facts have it among their sources.
    facts: int
    # Whether it waits for its vectors or its facts, or they for theirs.
    pending: bool
    # Why the last try failed, if it did. There will be another.
    error: "NotRequired[str | None]"


class OutcomeList(TypedDict):
    """A whole list."""

    items: list[Outcome]


class Settled(TypedDict):
    # What could not be done, and why. It stays queued.
    notices: list[Notice]


class Operation(TypedDict):
    name: str
    description: str


class OperationList(TypedDict):
    """A whole list."""

    items: list[Operation]


class Answer(TypedDict):
    """What `Memory::run_operation` gave."""

    # Text, messages for `read_message`, or null when there is nothing to give.
    result: Any
    # What went less well than it could have.
    notices: "NotRequired[list[Notice]]"


class Conversation(TypedDict):
    """A conversation that has a record of its own. Messages need none."""

    # Unique in the tenant.
    id: str
    # Whose it is.
    user: str
    # What it is held with, such as an agent's id. It may be empty.
    resource: str
    # It may be empty.
    title: str
    # Your own data. The key `workingMemory` holds its working memory.
    metadata: dict[str, Any]
    # Set by the store.
    created_at: str
    # Set by the store at each change of this record. Messages leave it alone.
    updated_at: str
    # When it is deleted by itself.
    expires_at: "NotRequired[str | None]"
    # Whether its facts stay when it expires or is deleted. Default: the setting, as it is when
    # the expiry is set.
    keep_facts: "NotRequired[bool | None]"


ConversationOrder = Literal["updated_at", "created_at", "title"]


class ConversationPage(TypedDict):
    """Part of a long list."""

    # This part.
    items: list[Conversation]
    # The cursor for the next part, if there is one.
    next: str | None


class Count(TypedDict):
    count: int


class Nothing(TypedDict):
    """No input, or nothing to report."""


class Step(TypedDict):
    """One thing that an agent did, such as a tool call. Steps are neither recalled nor read for
    facts.
    """

    # Whose memory it is in.
    user: str
    # The conversation that it belongs to.
    conversation: str
    # Its id within the conversation.
    id: str
    # The run of the agent that it is part of.
    operation: "NotRequired[str | None]"
    # Its position. Several steps may share one.
    index: "NotRequired[int]"
    # Your own data, which comes back unchanged.
    data: "NotRequired[dict[str, Any]]"


class StepList(TypedDict):
    """A whole list."""

    items: list[Step]


class WorkingMemory(TypedDict):
    # Null if there is none.
    content: str | None


class WorkflowState(TypedDict):
    """Where one run of an application's workflow stands."""

    # The run's id, which is unique in the tenant.
    id: str
    # The workflow's id.
    workflow: str
    # Any word, such as `running` or `suspended`.
    status: str
    # The user with whom it is exported and forgotten.
    user: "NotRequired[str | None]"
    # The conversation with which it is forgotten.
    conversation: "NotRequired[str | None]"
    # When it began.
    created_at: str
    # When it last changed.
    updated_at: str
    # Your own data that a query can filter on.
    metadata: "NotRequired[dict[str, Any] | None]"
    # The rest of your own data, which comes back unchanged.
    data: dict[str, Any]


class WorkflowStatePage(TypedDict):
    """Part of a long list."""

    # This part.
    items: list[WorkflowState]
    # The cursor for the next part, if there is one.
    next: str | None


class VectorItem(TypedDict):
    # Unique in the collection.
    id: str
    # The first vector fixes the collection's dimension.
    vector: list[float]
    # What a search can filter on. Name the `user` here, and the item is forgotten with them.
    metadata: "NotRequired[dict[str, Any] | None]"
    # The text that the vector stands for.
    content: "NotRequired[str | None]"


class VectorHit(TypedDict):
    item: VectorItem
    # (cosine + 1) / 2, from 0 to 1.
    score: float
    # 1 − cosine, from 0 to 2.
    distance: float


class VectorHitList(TypedDict):
    """A whole list."""

    items: list[VectorHit]


class Names(TypedDict):
    """A whole list of names."""

    items: list[str]


Texts = str | list[str]

EncodingFormat = Literal["float", "base64"]

EncodedVector = list[float] | str


class Embedding(TypedDict):
    # Always `embedding`.
    object: str
    # The text's position.
    index: int
    embedding: EncodedVector


class Embeddings(TypedDict):
    # Always `list`.
    object: str
    # The model's name.
    model: str
    data: list[Embedding]


class File(TypedDict):
    """A whole file."""

    # Its text.
    content: str
    # Each write, append and move raises it.
    version: int


class Written(TypedDict):
    # The file's new version.
    version: int


class FileRange(TypedDict):
    # The bytes, in base64, since a range may cut a character.
    base64: str
    # The bytes in the whole file.
    size: int
    version: int


class Exists(TypedDict):
    exists: bool


class Appended(TypedDict):
    """What an append did."""

    # The byte at which the content starts, which is the file's previous size.
    offset: int
    # The file's new version.
    version: int


class Moved(TypedDict):
    # How many files.
    moved: int


class FileVersions(TypedDict):
    # By absolute path.
    versions: dict[str, int]


class FileWritten(TypedDict):
    """It was written, appended to or moved here."""

    event: Literal["written"]
    # Where it is.
    path: str
    # Its version now.
    version: int


class FileDeleted(TypedDict):
    """It was deleted or moved away."""

    event: Literal["deleted"]
    # Where it was.
    path: str


class FileMissed(TypedDict):
    """The watcher fell too far behind, or the space was erased. Every file that may have been
    written meanwhile follows, but deletions are unknown: list the files again to find them.
    """

    event: Literal["missed"]


FileEvent = FileWritten | FileDeleted | FileMissed


class Problem(TypedDict):
    """A part of a file that could not be imported, and why. It never quotes a message's text."""

    # The line on which the faulty record starts, counted from 1.
    line: "NotRequired[int | None]"
    # What a line number cannot say: the zip entry, the conversation, the item of an array.
    place: "NotRequired[str | None]"
    # What is wrong.
    cause: str


class Imported(TypedDict):
    """What an import did."""

    # Messages that were new.
    added: int
    # Messages that replaced a different one with the same id.
    replaced: int
    # Messages that were stored already.
    unchanged: int
    # Messages and facts that were left out, because they had been forgotten.
    forgotten: int
    # Files of an export that were new, or replaced a different one.
    files: int
    # Conversations, steps, summaries, working memories, workflow states and vectors that were
    # new.
    records: int
    # Whose messages they were.
    users: list[str]
    # The facts found, each once for every message that says it.
    facts: int
    # Messages that wait for their vectors or facts, but have not failed.
    pending: int
    # Messages that are kept, but whose work failed.
    failed: list[Outcome]
    # What became of each message, by user and then in the file's order.
    outcomes: "NotRequired[list[Outcome]]"
    # What could not be read. Everything else was kept. Past 10,000, the last only counts the
    # rest.
    problems: list[Problem]
    # Why some messages may lack their vectors or facts.
    notices: "NotRequired[list[Notice]]"
