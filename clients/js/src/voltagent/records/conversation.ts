import type { Conversation, ConversationQueryOptions } from "@voltagent/core";
import type * as api from "../../generated/types.js";
import { positive } from "../limits.js";
import { plain } from "./values.js";

export function toConversation({ userId, resourceId, title, metadata }: Partial<Conversation>) {
  return {
    user: userId,
    resource: resourceId ?? undefined,
    title: title ?? undefined,
    metadata: metadata === undefined ? undefined : plain(metadata ?? {}),
  };
}

export function fromConversation(stored: api.Conversation): Conversation {
  return {
    id: stored.id,
    resourceId: stored.resource,
    userId: stored.user,
    title: stored.title,
    metadata: stored.metadata,
    createdAt: new Date(stored.created_at).toISOString(),
    updatedAt: new Date(stored.updated_at).toISOString(),
  };
}

export function toFilter({ userId, resourceId }: ConversationQueryOptions): api.CountConversations {
  return { user: userId || undefined, resource: resourceId || undefined };
}

export function toListing(options: ConversationQueryOptions): api.ListConversations {
  return {
    ...toFilter(options),
    order: options.orderBy || undefined,
    ascending: options.orderDirection?.toUpperCase() === "ASC",
    offset: positive(options.offset),
  };
}
