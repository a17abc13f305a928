import type {
  ConversationStepRecord,
  GetConversationStepsOptions,
  GetMessagesOptions,
  OperationContext,
} from "@voltagent/core";
import { hasCode } from "../../client/error.js";
import type { Remanent } from "../../client/remanent.js";
import type { NewMessage } from "../../generated/types.js";
import { recalledIn } from "../exposure.js";
import { inBatches, positive, WRITE_SIZE } from "../limits.js";
import { type StoredMessage, toMessage, type UIMessage } from "../records/message.js";
import { fromStep, toStep } from "../records/step.js";
import { conversationNotFound } from "./conversations.js";
import { readHistory } from "./history.js";
import { conversationKey, userKey } from "./keys.js";
import type { WriteQueue } from "./write-queue.js";
import { inputBefore } from "./turns.js";

/** Messages and steps. */
export class Transcripts {
  constructor(
    private readonly client: Remanent,
    private readonly queue: WriteQueue,
    private readonly isLenient: boolean,
    private readonly keepFacts: boolean | undefined,
  ) {}

  async add(given: UIMessage[], user: string, conversation: string, context?: OperationContext) {
    const messages = given.map((message) => ({
      ...toMessage(message, user, conversation),
      exposed_to: message.role === "user" ? undefined : recalledIn(context),
    }));
    const waits = given.flatMap((message) => inputBefore(message, context) ?? []);
    if (waits.length > 0) await Promise.all(waits);
    const append = (batch: NewMessage[]) => this.#append(conversation, batch);
    await this.#write(user, conversation, () =>
      // Send even an empty list, so that a missing conversation is reported.
      messages.length > 0 ? inBatches(messages, WRITE_SIZE, append) : append([]),
    );
  }

  async get(user: string, conversation: string, options: GetMessagesOptions) {
    const read = () => readHistory(this.client, user, conversation, options);
    return this.#read<StoredMessage>(user, conversation, read);
  }

  async delete(given: string[], user: string, conversation: string) {
    const all = given.filter((id) => id !== "");
    const remove = (ids: string[]) =>
      this.client.deleteMessages({ user, conversation, ids, keep_facts: this.keepFacts });
    await this.#write(user, conversation, () => inBatches(all, WRITE_SIZE, remove));
  }

  async clear(user: string, conversation: string | undefined) {
    const clear = () =>
      this.client.clearMessages({ user, conversation, keep_facts: this.keepFacts });
    if (conversation) await this.#write(user, conversation, clear);
    else await this.queue.write([userKey(user)], clear, this.queue.busy);
  }

  async saveSteps(given: ConversationStepRecord[]) {
    const all = given.map(toStep);
    const keys = new Set(all.map(({ conversation }) => conversationKey(conversation)));
    const users = new Set(all.map(({ user }) => userKey(user)));
    const save = () => inBatches(all, WRITE_SIZE, (steps) => this.client.saveSteps({ steps }));
    await this.queue.write([...keys], save, [...users]);
  }

  async steps(user: string, conversation: string, options: GetConversationStepsOptions) {
    const filter = { operation: options.operationId || undefined, last: positive(options.limit) };
    return this.#read(user, conversation, async () => {
      const { items } = await this.client.listSteps({ user, conversation, ...filter });
      return items.map(fromStep);
    });
  }

  async #append(conversation: string, messages: NewMessage[]): Promise<void> {
    try {
      await this.client.appendMessages({ conversation, messages });
    } catch (error) {
      if (!this.isLenient || !hasCode(error, "not_found"))
        conversationNotFound(conversation)(error);
      await this.client.addMessages({ messages });
    }
  }

  async #read<T>(user: string, conversation: string, task: () => Promise<T[]>): Promise<T[]> {
    if (!user || !conversation) return [];
    return this.queue.read([conversationKey(conversation), userKey(user)], task);
  }

  #write(user: string, conversation: string, task: () => Promise<unknown>): Promise<unknown> {
    return this.queue.write([conversationKey(conversation)], task, [userKey(user)]);
  }
}
