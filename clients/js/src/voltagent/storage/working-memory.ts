import type { StorageAdapter } from "@voltagent/core";
import type { Remanent } from "../../client/remanent.js";
import { nullIfMissing } from "../session.js";
import { conversationNotFound } from "./conversations.js";
import { conversationKey, userKey } from "./keys.js";
import type { WriteQueue } from "./write-queue.js";

export type Scope = Parameters<StorageAdapter["getWorkingMemory"]>[0];

/** Undefined if the id that the scope needs is missing. */
function locate({ scope, userId: user, conversationId: conversation }: Scope) {
  if (scope === "user" && user) return { owner: { user }, keys: [userKey(user)] };
  if (scope !== "conversation" || !conversation) return undefined;
  return { owner: { conversation }, keys: [conversationKey(conversation)] };
}

export class WorkingMemories {
  constructor(
    private readonly client: Remanent,
    private readonly queue: WriteQueue,
  ) {}

  async get(scope: Scope): Promise<string | null> {
    const place = locate(scope);
    if (!place) return null;
    const get = () => this.client.getWorkingMemory(place.owner).catch(nullIfMissing);
    return (await this.queue.read(place.keys, get))?.content ?? null;
  }

  async set(scope: Scope, content: string): Promise<void> {
    const place = locate(scope);
    if (!place) return;
    const set = () => this.client.setWorkingMemory({ ...place.owner, content });
    await this.queue.write(place.keys, set).catch(conversationNotFound(scope.conversationId ?? ""));
  }

  async delete(scope: Scope): Promise<void> {
    const place = locate(scope);
    if (!place) return;
    const remove = () => this.client.deleteWorkingMemory(place.owner).catch(nullIfMissing);
    await this.queue.write(place.keys, remove);
  }
}
