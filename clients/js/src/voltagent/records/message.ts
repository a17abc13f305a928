import type { StorageAdapter } from "@voltagent/core";
import type { Message, NewMessage } from "../../generated/types.js";
import { type Fields, plain } from "./values.js";

export type UIMessage = Parameters<StorageAdapter["addMessage"]>[0];
export type StoredMessage = UIMessage & { metadata: Fields & { createdAt: Date } };

/** A placeholder part, because Remanent rejects an empty message unless it is the assistant's. */
const NO_PARTS = "remanent-no-parts";

export function toMessage(message: UIMessage, user: string, conversation: string): NewMessage {
  const { id, role, parts } = message;
  const { createdAt, ...metadata } = plain({ ...(message.metadata as Fields) });
  const isEmpty = parts?.length === 0 && role !== "assistant";
  return {
    user,
    conversation,
    // The AI SDK leaves a reply's id empty unless it is told how to make one.
    id: id || undefined,
    role,
    parts: isEmpty ? [{ type: NO_PARTS }] : plain(parts),
    metadata,
  };
}

export function fromMessage({ id, role, text, parts, metadata, time }: Message): StoredMessage {
  // One that was imported, or written by another client, may have only its text.
  // Another client may also have written long integers, and the AI SDK cannot serialise a BigInt.
  const all = plain(parts ?? [{ type: "text", text }]) as ({ type?: string } | null)[];
  return {
    id,
    role: role as UIMessage["role"],
    parts: (all.length === 1 && all[0]?.type === NO_PARTS ? [] : all) as UIMessage["parts"],
    metadata: { ...plain(metadata), createdAt: new Date(time) },
  };
}
