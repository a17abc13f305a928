"""A method for each operation of the API. Generated from docs/openapi.json by tools/generate.py."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, cast

from ._json import UNSET, Unset, or_unset
from .types import (
    Access,
    Added,
    Answer,
    Appended,
    Conversation,
    ConversationOrder,
    ConversationPage,
    Count,
    Deleted,
    Embeddings,
    EncodingFormat,
    Exists,
    Fact,
    FactKind,
    FactPage,
    FactsWanted,
    File,
    FileRange,
    FileVersions,
    Forgotten,
    HitKind,
    MessageId,
    MessageList,
    MessagePage,
    Moved,
    Names,
    NewMessage,
    Nothing,
    OperationList,
    OutcomeList,
    Recalled,
    RecordId,
    Role,
    Settled,
    Step,
    StepList,
    Texts,
    TranscriptPage,
    Turns,
    UserPage,
    VectorHitList,
    VectorItem,
    WorkflowState,
    WorkflowStatePage,
    WorkingMemory,
    Written,
)


class AsyncOperations(ABC):
    @abstractmethod
    async def _call(self, operation: str, fields: Mapping[str, Any]) -> Any: ...

    async def add_messages(
        self,
        messages: Sequence[NewMessage],
        *,
        wait: bool | None = None,
        wait_seconds: float | None = None,
        idempotency_key: str | None | Unset = UNSET,
    ) -> Added:
        """Store messages, all or none of each user's.

        wait: Reply only once they are embedded and read for facts too, or at the deadline.
        wait_seconds: The deadline, in seconds. Default: 30.0.
        idempotency_key: Makes it safe to send the request again: messages without ids get the
            same ones each time. The `Idempotency-Key` header does the same.
        """
        return cast(
            Added,
            await self._call(
                "add_messages",
                {
                    "messages": messages,
                    "wait": or_unset(wait),
                    "wait_seconds": or_unset(wait_seconds),
                    "idempotency_key": idempotency_key,
                },
            ),
        )

    async def list_messages(
        self,
        user: str,
        *,
        conversation: str | None = None,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> MessagePage:
        """List a user's messages, oldest first.

        user: Whose memory.
        conversation: Only this conversation's.
        limit: The size of the page. Default: 100.
        cursor: The `next` of the page before.
        """
        return cast(
            MessagePage,
            await self._call(
                "list_messages",
                {
                    "user": user,
                    "conversation": or_unset(conversation),
                    "limit": or_unset(limit),
                    "cursor": or_unset(cursor),
                },
            ),
        )

    async def append_messages(
        self,
        conversation: str,
        messages: Sequence[NewMessage],
        *,
        idempotency_key: str | None | Unset = UNSET,
    ) -> Added:
        """Store messages in a conversation that was created.

        conversation: The conversation's id.
        idempotency_key: As for `add_messages`.
        """
        return cast(
            Added,
            await self._call(
                "append_messages",
                {
                    "conversation": conversation,
                    "messages": messages,
                    "idempotency_key": idempotency_key,
                },
            ),
        )

    async def list_transcripts(
        self, user: str, *, limit: int | None = None, cursor: str | None = None
    ) -> TranscriptPage:
        """List the conversations in which a user has messages.

        user: Whose memory.
        limit: The size of the page. Default: 100.
        cursor: The `next` of the page before.
        """
        return cast(
            TranscriptPage,
            await self._call(
                "list_transcripts",
                {"user": user, "limit": or_unset(limit), "cursor": or_unset(cursor)},
            ),
        )

    async def get_history(
        self,
        user: str,
        conversation: str,
        *,
        roles: Sequence[Role] | None = None,
        after: datetime | str | None = None,
        before: datetime | str | None = None,
        last: int | None = None,
    ) -> MessageList:
        """Read a whole conversation or its end, oldest first.

        user: Whose memory.
        conversation: The conversation's id.
        roles: Only those with one of these roles.
        after: Only those said after this time, to the microsecond.
        before: Only those said before this time.
        last: Only the newest so many of those that pass the filters. Default: all.
        """
        return cast(
            MessageList,
            await self._call(
                "get_history",
                {
                    "user": user,
                    "conversation": conversation,
                    "roles": or_unset(roles),
                    "after": or_unset(after),
                    "before": or_unset(before),
                    "last": or_unset(last),
                },
            ),
        )

    async def get_window(
        self,
        user: str,
        conversation: str,
        *,
        last: int | None = None,
        max_tokens: int | None = None,
        summary: bool | None = None,
    ) -> Turns:
        """Read the end of a conversation, cut to fit a prompt.

        user: Whose memory.
        conversation: The conversation's id.
        last: How many messages at most.
        max_tokens: How many estimated tokens they may have together.
        summary: Summarise what came before. The summary is stored, so this needs a key that may
            write.
        """
        return cast(
            Turns,
            await self._call(
                "get_window",
                {
                    "user": user,
                    "conversation": conversation,
                    "last": or_unset(last),
                    "max_tokens": or_unset(max_tokens),
                    "summary": or_unset(summary),
                },
            ),
        )

    async def delete_messages(
        self,
        user: str,
        conversation: str,
        ids: Sequence[str],
        *,
        keep_facts: bool | None | Unset = UNSET,
    ) -> Deleted:
        """Delete messages, and the facts that only they supported.

        user: Whose memory.
        conversation: The conversation that they are in.
        ids: Unknown ones are no error.
        keep_facts: Leave the facts that only those messages supported. Default: the setting,
            which is off.
        """
        return cast(
            Deleted,
            await self._call(
                "delete_messages",
                {"user": user, "conversation": conversation, "ids": ids, "keep_facts": keep_facts},
            ),
        )

    async def clear_messages(
        self,
        user: str,
        *,
        conversation: str | None | Unset = UNSET,
        keep_facts: bool | None | Unset = UNSET,
    ) -> Deleted:
        """Delete a user's messages and steps, and those messages' facts.

        user: Whose memory.
        conversation: Only in this conversation. Default: in all.
        keep_facts: Leave the facts that only those messages supported. Default: the setting,
            which is off.
        """
        return cast(
            Deleted,
            await self._call(
                "clear_messages",
                {"user": user, "conversation": conversation, "keep_facts": keep_facts},
            ),
        )

    async def recall(
        self,
        user: str,
        query: str,
        *,
        limit: int | None | Unset = UNSET,
        kinds: Sequence[HitKind] | None = None,
        now: datetime | str | None | Unset = UNSET,
        as_of: datetime | str | None | Unset = UNSET,
        deep: bool | None = None,
        explain: bool | None = None,
        reveal_secrets: bool | None = None,
        max_tokens: int | None | Unset = UNSET,
        min_relevance: float | None = None,
        conversation: str | None | Unset = UNSET,
        conversations: Sequence[str] | None = None,
        agent: str | None | Unset = UNSET,
        agents: Sequence[str] | None = None,
        role: Role | None | Unset = UNSET,
        roles: Sequence[Role] | None = None,
        since: datetime | str | None | Unset = UNSET,
        until: datetime | str | None | Unset = UNSET,
        metadata: Mapping[str, Any] | None = None,
        exclude: Sequence[MessageId] | None = None,
    ) -> Recalled:
        """Find what bears on a query, with a block for a prompt.

        user: Whose memory.
        query: The question, or any text to find related things for.
        limit: How many hits at most. Default: 10.
        kinds: Only hits of these kinds.
        now: When it is asked, which "last week" is counted from. Default: `as_of`, or else the
            present.
        as_of: Answers as of this moment, leaving out what was said later.
        deep: Has a cross-encoder read the best candidates. It is slower, and knows only English.
        explain: Gives each hit its signals' shares of its score.
        reveal_secrets: Shows credentials as they are stored, in place of `secret`.
        max_tokens: The most that the context may take of a prompt. Default: 1,500.
        min_relevance: Leaves out hits of lower relevance.
        conversation: Only in this conversation.
        conversations: Only in one of these conversations.
        agent: Only this agent's.
        agents: Only one of these agents'.
        role: Only in this role.
        roles: Only in one of these roles.
        since: Only what was said at this time or later.
        until: Only what was said at this time or earlier.
        metadata: Only what has each of these keys in its metadata, with an equal value.
        exclude: Messages to leave out, such as those that are in the prompt already.
        """
        return cast(
            Recalled,
            await self._call(
                "recall",
                {
                    "user": user,
                    "query": query,
                    "limit": limit,
                    "kinds": or_unset(kinds),
                    "now": now,
                    "as_of": as_of,
                    "deep": or_unset(deep),
                    "explain": or_unset(explain),
                    "reveal_secrets": or_unset(reveal_secrets),
                    "max_tokens": max_tokens,
                    "min_relevance": or_unset(min_relevance),
                    "conversation": conversation,
                    "conversations": or_unset(conversations),
                    "agent": agent,
                    "agents": or_unset(agents),
                    "role": role,
                    "roles": or_unset(roles),
                    "since": since,
                    "until": until,
                    "metadata": or_unset(metadata),
                    "exclude": or_unset(exclude),
                },
            ),
        )

    async def list_facts(
        self,
        user: str,
        *,
        status: FactsWanted | None = None,
        as_of: datetime | str | None = None,
        kinds: Sequence[FactKind] | None = None,
        subject: str | None = None,
        agent: str | None = None,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> FactPage:
        """List a user's facts, in the order first said.

        user: Whose memory.
        status: Default: `current`.
        as_of: As things stood at this time.
        kinds: Only these kinds. Default: observations and manual facts.
        subject: Only those about this subject.
        agent: Only those that this agent heard.
        limit: The size of the page. Default: 100.
        cursor: The `next` of the page before.
        """
        return cast(
            FactPage,
            await self._call(
                "list_facts",
                {
                    "user": user,
                    "status": or_unset(status),
                    "as_of": or_unset(as_of),
                    "kinds": or_unset(kinds),
                    "subject": or_unset(subject),
                    "agent": or_unset(agent),
                    "limit": or_unset(limit),
                    "cursor": or_unset(cursor),
                },
            ),
        )

    async def add_fact(
        self,
        user: str,
        text: str,
        *,
        subject: str | None | Unset = UNSET,
        agent: str | None | Unset = UNSET,
        time: datetime | str | None | Unset = UNSET,
        expires_at: datetime | str | None | Unset = UNSET,
        replaces: str | None | Unset = UNSET,
        derived_from: Sequence[RecordId] | None = None,
        metadata: Mapping[str, Any] | None = None,
    ) -> Fact:
        """Store a fact, or merge it with one that says the same.

        user: Whose memory.
        text: What it says.
        subject: Whose life it tells of. Default: the subject of the fact that it replaces, or
            else the user.
        agent: The agent that it belongs to.
        time: From when it holds. Default: the present.
        expires_at: When it lapses.
        replaces: The id of a fact that it supersedes.
        derived_from: The messages and facts that it was made from. Forgetting one of those
            erases it.
        metadata: Your own data, which comes back unchanged.
        """
        return cast(
            Fact,
            await self._call(
                "add_fact",
                {
                    "user": user,
                    "text": text,
                    "subject": subject,
                    "agent": agent,
                    "time": time,
                    "expires_at": expires_at,
                    "replaces": replaces,
                    "derived_from": or_unset(derived_from),
                    "metadata": or_unset(metadata),
                },
            ),
        )

    async def get_fact(self, user: str, id: str) -> Fact:
        """Read one fact.

        user: Whose memory.
        id: The fact's id.
        """
        return cast(Fact, await self._call("get_fact", {"user": user, "id": id}))

    async def edit_fact(
        self,
        user: str,
        id: str,
        *,
        text: str | None | Unset = UNSET,
        expires_at: datetime | str | None | Unset = UNSET,
        metadata: Mapping[str, Any] | None | Unset = UNSET,
    ) -> Fact:
        """Correct a fact, keeping its old wording as history.

        user: Whose memory.
        id: The fact's id.
        text: A corrected text.
        expires_at: A new time at which it lapses, or null for never.
        metadata: In place of the old.
        """
        return cast(
            Fact,
            await self._call(
                "edit_fact",
                {
                    "user": user,
                    "id": id,
                    "text": text,
                    "expires_at": expires_at,
                    "metadata": metadata,
                },
            ),
        )

    async def restore_fact(self, user: str, id: str) -> Fact:
        """Undo a fact's supersession, expiry or edit.

        user: Whose memory.
        id: The fact's id.
        """
        return cast(Fact, await self._call("restore_fact", {"user": user, "id": id}))

    async def get_profile(self, user: str) -> FactPage:
        """Read what is known about a user, in brief.

        user: Whose memory.
        """
        return cast(FactPage, await self._call("get_profile", {"user": user}))

    async def get_access(self) -> Access:
        """Say what the caller's key allows."""
        return cast(Access, await self._call("get_access", {}))

    async def list_users(self, *, limit: int | None = None, cursor: str | None = None) -> UserPage:
        """List the users who have a memory.

        limit: The size of the page. Default: 100.
        cursor: The `next` of the page before.
        """
        return cast(
            UserPage,
            await self._call("list_users", {"limit": or_unset(limit), "cursor": or_unset(cursor)}),
        )

    async def forget(
        self,
        user: str,
        *,
        all: bool | None = None,
        conversation: str | None | Unset = UNSET,
        message: str | None | Unset = UNSET,
        fact: str | None | Unset = UNSET,
        before: datetime | str | None | Unset = UNSET,
        text: str | None | Unset = UNSET,
        dry_run: bool | None = None,
    ) -> Forgotten:
        """Erase a message, a conversation, a fact, a string, what is old or a user.

        user: Whose memory.
        all: Everything about the user.
        conversation: One conversation.
        message: Only this message of the conversation.
        fact: One fact, and the words that it came from.
        before: What was said before this time.
        text: A string to redact in all of the user's records.
        dry_run: Only say what would be erased.
        """
        return cast(
            Forgotten,
            await self._call(
                "forget",
                {
                    "user": user,
                    "all": or_unset(all),
                    "conversation": conversation,
                    "message": message,
                    "fact": fact,
                    "before": before,
                    "text": text,
                    "dry_run": or_unset(dry_run),
                },
            ),
        )

    async def list_unfinished(self, *, user: str | None = None) -> OutcomeList:
        """List up to a page of the messages whose work is pending, and of failed operations.

        user: Whose memory. Default: all that the key reaches.
        """
        return cast(OutcomeList, await self._call("list_unfinished", {"user": or_unset(user)}))

    async def settle(self, *, user: str | None | Unset = UNSET) -> Settled:
        """Do the queued work now, even what has failed lately.

        user: Whose memory. Default: all that the key reaches.
        """
        return cast(Settled, await self._call("settle", {"user": user}))

    async def reconsolidate(self, user: str) -> Settled:
        """Read a user's messages for facts again.

        user: Whose memory.
        """
        return cast(Settled, await self._call("reconsolidate", {"user": user}))

    async def list_operations(self) -> OperationList:
        """List the operations that workflows define."""
        return cast(OperationList, await self._call("list_operations", {}))

    async def run_operation(
        self, user: str, name: str, *, arguments: Mapping[str, Any] | None = None
    ) -> Answer:
        """Run one of them for a user.

        user: Whose memory.
        name: The operation's name.
        arguments: For its workers, such as `query`.
        """
        return cast(
            Answer,
            await self._call(
                "run_operation", {"user": user, "name": name, "arguments": or_unset(arguments)}
            ),
        )

    async def create_conversation(
        self,
        id: str,
        user: str,
        *,
        resource: str | None = None,
        title: str | None = None,
        metadata: Mapping[str, Any] | None = None,
        expires_at: datetime | str | None | Unset = UNSET,
        keep_facts: bool | None | Unset = UNSET,
    ) -> Conversation:
        """Create a conversation, unless its id is taken.

        id: Unique in the tenant.
        user: Whose it is.
        resource: What it is held with, such as an agent's id.
        metadata: Your own data.
        expires_at: When it is deleted by itself.
        keep_facts: Leave its facts when it expires or is deleted. Default: the setting, which is
            off.
        """
        return cast(
            Conversation,
            await self._call(
                "create_conversation",
                {
                    "id": id,
                    "user": user,
                    "resource": or_unset(resource),
                    "title": or_unset(title),
                    "metadata": or_unset(metadata),
                    "expires_at": expires_at,
                    "keep_facts": keep_facts,
                },
            ),
        )

    async def list_conversations(
        self,
        *,
        user: str | None = None,
        resource: str | None = None,
        order: ConversationOrder | None = None,
        ascending: bool | None = None,
        offset: int | None = None,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> ConversationPage:
        """List the conversations that were created.

        user: Only those that this user owns.
        resource: Only those with this resource.
        order: Default: `updated_at`.
        ascending: Smallest first.
        offset: How many the first page passes over.
        limit: The size of the page. Default: 100.
        cursor: The `next` of the page before.
        """
        return cast(
            ConversationPage,
            await self._call(
                "list_conversations",
                {
                    "user": or_unset(user),
                    "resource": or_unset(resource),
                    "order": or_unset(order),
                    "ascending": or_unset(ascending),
                    "offset": or_unset(offset),
                    "limit": or_unset(limit),
                    "cursor": or_unset(cursor),
                },
            ),
        )

    async def count_conversations(
        self, *, user: str | None = None, resource: str | None = None
    ) -> Count:
        """Count them.

        user: Only those that this user owns.
        resource: Only those with this resource.
        """
        return cast(
            Count,
            await self._call(
                "count_conversations", {"user": or_unset(user), "resource": or_unset(resource)}
            ),
        )

    async def get_conversation(self, id: str) -> Conversation:
        """Read a conversation's record.

        id: The conversation's id.
        """
        return cast(Conversation, await self._call("get_conversation", {"id": id}))

    async def update_conversation(
        self,
        id: str,
        *,
        user: str | None | Unset = UNSET,
        resource: str | None | Unset = UNSET,
        title: str | None | Unset = UNSET,
        metadata: Mapping[str, Any] | None | Unset = UNSET,
        expires_at: datetime | str | None | Unset = UNSET,
        keep_facts: bool | None | Unset = UNSET,
    ) -> Conversation:
        """Set some of its fields, and refresh `updated_at`.

        id: The conversation's id.
        user: A new owner. The messages stay with those who wrote them.
        metadata: In place of the old, and so of its working memory.
        expires_at: A new expiry, or null for none.
        keep_facts: Leave its facts when it expires or is deleted.
        """
        return cast(
            Conversation,
            await self._call(
                "update_conversation",
                {
                    "id": id,
                    "user": user,
                    "resource": resource,
                    "title": title,
                    "metadata": metadata,
                    "expires_at": expires_at,
                    "keep_facts": keep_facts,
                },
            ),
        )

    async def delete_conversation(self, id: str, *, keep_facts: bool | None = None) -> Nothing:
        """Delete it with its messages and steps, and those messages' facts.

        id: The conversation's id.
        keep_facts: Leave the facts that only its messages supported. Default: the
            conversation's, or the setting.
        """
        return cast(
            Nothing,
            await self._call("delete_conversation", {"id": id, "keep_facts": or_unset(keep_facts)}),
        )

    async def save_steps(self, steps: Sequence[Step]) -> Nothing:
        """Store an agent's steps, replacing those with their ids."""
        return cast(Nothing, await self._call("save_steps", {"steps": steps}))

    async def list_steps(
        self, user: str, conversation: str, *, operation: str | None = None, last: int | None = None
    ) -> StepList:
        """Read a conversation's steps, by index.

        user: Whose memory.
        conversation: The conversation's id.
        operation: Only those of this run of the agent.
        last: Only the last so many. Default: all.
        """
        return cast(
            StepList,
            await self._call(
                "list_steps",
                {
                    "user": user,
                    "conversation": conversation,
                    "operation": or_unset(operation),
                    "last": or_unset(last),
                },
            ),
        )

    async def get_working_memory(
        self, *, user: str | None = None, conversation: str | None = None
    ) -> WorkingMemory:
        """Read a user's or a conversation's working memory.

        user: For a user's. Give this or `conversation`.
        conversation: For a conversation's.
        """
        return cast(
            WorkingMemory,
            await self._call(
                "get_working_memory",
                {"user": or_unset(user), "conversation": or_unset(conversation)},
            ),
        )

    async def set_working_memory(
        self,
        content: str,
        *,
        user: str | None | Unset = UNSET,
        conversation: str | None | Unset = UNSET,
        expected: str | None | Unset = UNSET,
    ) -> Nothing:
        """Replace it.

        user: For a user's. Give this or `conversation`.
        conversation: For that of a conversation that was created.
        expected: Write only if it still has this text or, for null, does not exist.
        """
        return cast(
            Nothing,
            await self._call(
                "set_working_memory",
                {
                    "user": user,
                    "conversation": conversation,
                    "content": content,
                    "expected": expected,
                },
            ),
        )

    async def delete_working_memory(
        self, *, user: str | None = None, conversation: str | None = None
    ) -> Nothing:
        """Remove it, if there is one.

        user: For a user's. Give this or `conversation`.
        conversation: For a conversation's.
        """
        return cast(
            Nothing,
            await self._call(
                "delete_working_memory",
                {"user": or_unset(user), "conversation": or_unset(conversation)},
            ),
        )

    async def get_workflow_state(self, id: str) -> WorkflowState:
        """Read the state of a workflow's run.

        id: The run's id.
        """
        return cast(WorkflowState, await self._call("get_workflow_state", {"id": id}))

    async def set_workflow_state(
        self,
        id: str,
        workflow: str,
        status: str,
        *,
        user: str | None | Unset = UNSET,
        conversation: str | None | Unset = UNSET,
        created_at: datetime | str | None | Unset = UNSET,
        updated_at: datetime | str | None | Unset = UNSET,
        metadata: Mapping[str, Any] | None | Unset = UNSET,
        data: Mapping[str, Any] | None = None,
    ) -> WorkflowState:
        """Create it or replace it whole.

        id: The run's id, which is unique in the tenant.
        workflow: The workflow's id.
        status: Any word, such as `running` or `suspended`.
        user: The user with whom it is exported and forgotten. Default: the key's, if it has one.
        conversation: The conversation with which it is forgotten.
        created_at: Default: the present.
        updated_at: Default: the present.
        metadata: Your own data that a query can filter on.
        data: The rest of your own data.
        """
        return cast(
            WorkflowState,
            await self._call(
                "set_workflow_state",
                {
                    "id": id,
                    "workflow": workflow,
                    "status": status,
                    "user": user,
                    "conversation": conversation,
                    "created_at": created_at,
                    "updated_at": updated_at,
                    "metadata": metadata,
                    "data": or_unset(data),
                },
            ),
        )

    async def update_workflow_state(
        self,
        id: str,
        *,
        workflow: str | None | Unset = UNSET,
        status: str | None | Unset = UNSET,
        user: str | None | Unset = UNSET,
        conversation: str | None | Unset = UNSET,
        created_at: datetime | str | None | Unset = UNSET,
        metadata: Mapping[str, Any] | None | Unset = UNSET,
        data: Mapping[str, Any] | None = None,
        remove: Sequence[str] | None = None,
    ) -> WorkflowState:
        """Change it atomically, and refresh `updated_at`.

        id: The run's id.
        user: Null clears it.
        conversation: Null clears it.
        metadata: In place of the old. Null clears it.
        data: Keys of `data` to set. The others stay.
        remove: Keys of `data` to remove.
        """
        return cast(
            WorkflowState,
            await self._call(
                "update_workflow_state",
                {
                    "id": id,
                    "workflow": workflow,
                    "status": status,
                    "user": user,
                    "conversation": conversation,
                    "created_at": created_at,
                    "metadata": metadata,
                    "data": or_unset(data),
                    "remove": or_unset(remove),
                },
            ),
        )

    async def delete_workflow_state(self, id: str) -> Deleted:
        """Delete it, if there is one.

        id: The run's id.
        """
        return cast(Deleted, await self._call("delete_workflow_state", {"id": id}))

    async def query_workflow_states(
        self,
        *,
        workflow: str | None | Unset = UNSET,
        status: str | None | Unset = UNSET,
        user: str | None | Unset = UNSET,
        from_: datetime | str | None | Unset = UNSET,
        to: datetime | str | None | Unset = UNSET,
        metadata: Mapping[str, Any] | None = None,
        offset: int | None = None,
        limit: int | None = None,
        cursor: str | None | Unset = UNSET,
    ) -> WorkflowStatePage:
        """List runs, the last created first.

        workflow: Only this workflow's.
        status: Only those with this status.
        user: Only this user's.
        from_: Only those created at this time or later.
        to: Only those created at this time or earlier.
        metadata: Keys that their metadata must have, with values that are equal throughout.
        offset: How many the first page passes over.
        limit: The size of the page. Default: 100.
        cursor: The `next` of the page before.
        """
        return cast(
            WorkflowStatePage,
            await self._call(
                "query_workflow_states",
                {
                    "workflow": workflow,
                    "status": status,
                    "user": user,
                    "from": from_,
                    "to": to,
                    "metadata": or_unset(metadata),
                    "offset": or_unset(offset),
                    "limit": or_unset(limit),
                    "cursor": cursor,
                },
            ),
        )

    async def upsert_vectors(
        self, items: Sequence[VectorItem], *, collection: str | None | Unset = UNSET
    ) -> Nothing:
        """Add items or replace those with their ids, all or none.

        collection: Default: `default`.
        """
        return cast(
            Nothing, await self._call("upsert_vectors", {"collection": collection, "items": items})
        )

    async def clear_vectors(self, *, collection: str | None = None) -> Nothing:
        """Erase every item of a collection, and its dimension.

        collection: Default: `default`.
        """
        return cast(
            Nothing, await self._call("clear_vectors", {"collection": or_unset(collection)})
        )

    async def search_vectors(
        self,
        vector: Sequence[float],
        *,
        collection: str | None | Unset = UNSET,
        limit: int | None | Unset = UNSET,
        threshold: float | None = None,
        filter: Mapping[str, Any] | None | Unset = UNSET,
    ) -> VectorHitList:
        """Find the nearest items, exactly, by cosine.

        collection: Default: `default`.
        limit: How many hits at most. Default: 10.
        threshold: The lowest score to return.
        filter: Keys that an item's metadata must have, with equal values. It applies before the
            limit.
        """
        return cast(
            VectorHitList,
            await self._call(
                "search_vectors",
                {
                    "collection": collection,
                    "vector": vector,
                    "limit": limit,
                    "threshold": or_unset(threshold),
                    "filter": filter,
                },
            ),
        )

    async def get_vector(self, id: str, *, collection: str | None = None) -> VectorItem:
        """Read one item.

        collection: Default: `default`.
        id: The item's id.
        """
        return cast(
            VectorItem,
            await self._call("get_vector", {"collection": or_unset(collection), "id": id}),
        )

    async def count_vectors(self, *, collection: str | None = None) -> Count:
        """Count a collection's items.

        collection: Default: `default`.
        """
        return cast(Count, await self._call("count_vectors", {"collection": or_unset(collection)}))

    async def delete_vectors(
        self, ids: Sequence[str], *, collection: str | None | Unset = UNSET
    ) -> Nothing:
        """Remove items by their ids.

        collection: Default: `default`.
        ids: Unknown ones are no error.
        """
        return cast(
            Nothing, await self._call("delete_vectors", {"collection": collection, "ids": ids})
        )

    async def list_vector_collections(self) -> Names:
        """List the collections."""
        return cast(Names, await self._call("list_vector_collections", {}))

    async def embed(
        self,
        input: Texts,
        *,
        model: str | None | Unset = UNSET,
        encoding_format: EncodingFormat | None | Unset = UNSET,
        dimensions: int | None | Unset = UNSET,
        user: str | None | Unset = UNSET,
    ) -> Embeddings:
        """Embed texts with the server's model, as OpenAI's route does.

        model: The server's, or `default`. Another goes to the chat proxy's upstream, or else is
            an error.
        encoding_format: Default: `float`.
        dimensions: If given it must be the model's.
        user: Ignored.
        """
        return cast(
            Embeddings,
            await self._call(
                "embed",
                {
                    "input": input,
                    "model": model,
                    "encoding_format": encoding_format,
                    "dimensions": dimensions,
                    "user": user,
                },
            ),
        )

    async def read_file(self, path: str, *, space: str | None = None) -> File:
        """Read a file.

        space: Default: the user's own for a key that is bound to one, and otherwise `default`.
        path: Split at each slash. Everything else in it is literal.
        """
        return cast(File, await self._call("read_file", {"space": or_unset(space), "path": path}))

    async def write_file(
        self,
        path: str,
        content: str,
        *,
        space: str | None | Unset = UNSET,
        if_version: int | None | Unset = UNSET,
    ) -> Written:
        """Create or replace a file.

        space: Default: the user's own for a key that is bound to one, and otherwise `default`.
        if_version: Write only if the file has this version or, for null, does not exist.
        """
        return cast(
            Written,
            await self._call(
                "write_file",
                {"space": space, "path": path, "content": content, "if_version": if_version},
            ),
        )

    async def delete_file(self, path: str, *, space: str | None = None) -> Deleted:
        """Remove a file, and everything beneath it.

        space: Default: the user's own for a key that is bound to one, and otherwise `default`.
        path: Split at each slash. Everything else in it is literal.
        """
        return cast(
            Deleted, await self._call("delete_file", {"space": or_unset(space), "path": path})
        )

    async def read_file_range(
        self,
        path: str,
        *,
        space: str | None = None,
        start: int | None = None,
        end: int | None = None,
    ) -> FileRange:
        """Read some of its bytes.

        space: Default: the user's own for a key that is bound to one, and otherwise `default`.
        path: The file's path.
        start: The first byte.
        end: The first byte that is left out. Default: the end.
        """
        return cast(
            FileRange,
            await self._call(
                "read_file_range",
                {
                    "space": or_unset(space),
                    "path": path,
                    "start": or_unset(start),
                    "end": or_unset(end),
                },
            ),
        )

    async def file_exists(self, path: str, *, space: str | None = None) -> Exists:
        """Say whether there is a file at a path or beneath it.

        space: Default: the user's own for a key that is bound to one, and otherwise `default`.
        path: Split at each slash. Everything else in it is literal.
        """
        return cast(
            Exists, await self._call("file_exists", {"space": or_unset(space), "path": path})
        )

    async def append_file(
        self, path: str, content: str, *, space: str | None | Unset = UNSET
    ) -> Appended:
        """Add to the end of a file, creating it if need be.

        space: Default: the user's own for a key that is bound to one, and otherwise `default`.
        """
        return cast(
            Appended,
            await self._call("append_file", {"space": space, "path": path, "content": content}),
        )

    async def move_file(
        self, from_: str, to: str, *, space: str | None | Unset = UNSET, replace: bool | None = None
    ) -> Moved:
        """Move a file, and everything beneath it.

        space: Default: the user's own for a key that is bound to one, and otherwise `default`.
        replace: Whether it may land on files that exist.
        """
        return cast(
            Moved,
            await self._call(
                "move_file", {"space": space, "from": from_, "to": to, "replace": or_unset(replace)}
            ),
        )

    async def list_files(self, path: str = "/", *, space: str | None = None) -> Names:
        """List the names in a folder. A folder's ends in a slash.

        space: Default: the user's own for a key that is bound to one, and otherwise `default`.
        path: Default: the root.
        """
        return cast(Names, await self._call("list_files", {"space": or_unset(space), "path": path}))

    async def list_file_versions(
        self, path: str = "/", *, space: str | None = None
    ) -> FileVersions:
        """Give the version of each file at a path or beneath it.

        space: Default: the user's own for a key that is bound to one, and otherwise `default`.
        path: Default: the root.
        """
        return cast(
            FileVersions,
            await self._call("list_file_versions", {"space": or_unset(space), "path": path}),
        )

    async def list_spaces(self) -> Names:
        """List the spaces."""
        return cast(Names, await self._call("list_spaces", {}))

    async def erase_space(self, space: str) -> Nothing:
        """Erase a whole space, for good.

        space: Its name.
        """
        return cast(Nothing, await self._call("erase_space", {"space": space}))
