import {
  type Conversation,
  ConversationAlreadyExistsError,
  ConversationNotFoundError,
  type ConversationQueryOptions,
  type CreateConversationInput,
} from "@voltagent/core";
import { hasCode } from "../../client/error.js";
import type { Remanent } from "../../client/remanent.js";
import type { ListConversations } from "../../generated/types.js";
import { collect, positive } from "../limits.js";
import { fromConversation, toConversation, toFilter, toListing } from "../records/conversation.js";
import { nullIfMissing } from "../session.js";
import { conversationKey } from "./keys.js";
import type { WriteQueue } from "./write-queue.js";

/** For `catch`: core's error in place of `not_found`. */
export function conversationNotFound(id: string): (error: unknown) => never {
  return (error) => {
    throw hasCode(error, "not_found") ? new ConversationNotFoundError(id) : error;
  };
}

/** Conversations' records. */
export class Conversations {
  constructor(
    private readonly client: Remanent,
    private readonly queue: WriteQueue,
    private readonly keepFacts: boolean | undefined,
  ) {}

  async create(input: CreateConversationInput): Promise<Conversation> {
    const record = { ...toConversation(input), id: input.id, user: input.userId };
    try {
      const create = () => this.client.createConversation(record);
      return fromConversation(await this.queue.write([conversationKey(record.id)], create));
    } catch (error) {
      throw hasCode(error, "already_exists")
        ? new ConversationAlreadyExistsError(record.id)
        : error;
    }
  }

  async get(id: string): Promise<Conversation | null> {
    if (!id) return null;
    const get = () => this.client.getConversation({ id }).then(fromConversation, nullIfMissing);
    return this.queue.read([conversationKey(id)], get);
  }

  async query(options: ConversationQueryOptions, fixed?: ListConversations) {
    const listing = { ...toListing(options), ...fixed };
    const list = (limit: number) => this.client.listConversations({ ...listing, limit });
    return (await collect(positive(options.limit), list)).map(fromConversation);
  }

  async count(options: ConversationQueryOptions): Promise<number> {
    return (await this.client.countConversations(toFilter(options))).count;
  }

  async update(id: string, updates: Partial<Conversation>): Promise<Conversation> {
    const changes = { ...toConversation(updates), id };
    return fromConversation(await this.#change(id, () => this.client.updateConversation(changes)));
  }

  async delete(id: string): Promise<void> {
    await this.#change(id, () =>
      this.client.deleteConversation({ id, keep_facts: this.keepFacts }),
    );
  }

  #change<T>(id: string, task: () => Promise<T>): Promise<T> {
    return this.queue.write([conversationKey(id)], task).catch(conversationNotFound(id));
  }
}
