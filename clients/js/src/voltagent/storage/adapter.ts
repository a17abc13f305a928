import {
  type Conversation,
  type ConversationQueryOptions,
  type ConversationStepRecord,
  type CreateConversationInput,
  type GetConversationStepsOptions,
  type GetMessagesOptions,
  type OperationContext,
  type StorageAdapter,
  StorageError,
  type WorkflowRunQuery,
  type WorkflowStateEntry,
} from "@voltagent/core";
import type { RemanentOptions } from "../../client/options.js";
import type { StoredMessage, UIMessage } from "../records/message.js";
import { Session } from "../session.js";
import { Conversations } from "./conversations.js";
import { WriteQueue } from "./write-queue.js";
import { Transcripts } from "./transcripts.js";
import { Workflows } from "./workflows.js";
import { type Scope, WorkingMemories } from "./working-memory.js";

export interface RemanentStorageOptions extends RemanentOptions {
  /** Accept messages for a conversation that was never created, as the in-process adapter does. */
  lenient?: boolean;
  /** Deleting leaves the facts that only those messages supported. Default: the server's setting. */
  keepFacts?: boolean;
}

/** VoltAgent's conversations, messages, steps, working memory and workflow state. */
export class RemanentStorage implements StorageAdapter {
  readonly #session: Session;
  readonly #transcripts: Transcripts;
  readonly #conversations: Conversations;
  readonly #workingMemories: WorkingMemories;
  readonly #workflows: Workflows;

  constructor(options: RemanentStorageOptions) {
    this.#session = new Session(options, StorageError);
    const [client, queue] = [this.#session.client, new WriteQueue()];
    this.#transcripts = new Transcripts(client, queue, options.lenient ?? false, options.keepFacts);
    this.#conversations = new Conversations(client, queue, options.keepFacts);
    this.#workingMemories = new WorkingMemories(client, queue);
    this.#workflows = new Workflows(client, queue);
  }

  addMessage(
    message: UIMessage,
    userId: string,
    conversationId: string,
    context?: OperationContext,
  ): Promise<void> {
    return this.addMessages([message], userId, conversationId, context);
  }

  addMessages(
    messages: UIMessage[],
    userId: string,
    conversationId: string,
    context?: OperationContext,
  ): Promise<void> {
    return this.#session.run(() =>
      this.#transcripts.add(messages, userId, conversationId, context),
    );
  }

  getMessages(
    userId: string,
    conversationId: string,
    options?: GetMessagesOptions,
  ): Promise<StoredMessage[]> {
    return this.#session.run(() => this.#transcripts.get(userId, conversationId, options ?? {}));
  }

  deleteMessages(messageIds: string[], userId: string, conversationId: string): Promise<void> {
    return this.#session.run(() => this.#transcripts.delete(messageIds, userId, conversationId));
  }

  clearMessages(userId: string, conversationId?: string): Promise<void> {
    return this.#session.run(() => this.#transcripts.clear(userId, conversationId || undefined));
  }

  saveConversationSteps(steps: ConversationStepRecord[]): Promise<void> {
    return this.#session.run(() => this.#transcripts.saveSteps(steps));
  }

  getConversationSteps(
    userId: string,
    conversationId: string,
    options?: GetConversationStepsOptions,
  ): Promise<ConversationStepRecord[]> {
    return this.#session.run(() => this.#transcripts.steps(userId, conversationId, options ?? {}));
  }

  createConversation(input: CreateConversationInput): Promise<Conversation> {
    return this.#session.run(() => this.#conversations.create(input));
  }

  getConversation(id: string): Promise<Conversation | null> {
    return this.#session.run(() => this.#conversations.get(id));
  }

  getConversations(resourceId: string): Promise<Conversation[]> {
    return this.#session.run(() => this.#conversations.query({}, { resource: resourceId ?? "" }));
  }

  async getConversationsByUserId(
    userId: string,
    options?: Omit<ConversationQueryOptions, "userId">,
  ): Promise<Conversation[]> {
    // As a filter, a missing id would match everyone.
    return userId ? this.queryConversations({ ...options, userId }) : [];
  }

  queryConversations(options: ConversationQueryOptions): Promise<Conversation[]> {
    return this.#session.run(() => this.#conversations.query(options ?? {}));
  }

  countConversations(options: ConversationQueryOptions): Promise<number> {
    return this.#session.run(() => this.#conversations.count(options ?? {}));
  }

  updateConversation(
    id: string,
    updates: Partial<Omit<Conversation, "id" | "createdAt" | "updatedAt">>,
  ): Promise<Conversation> {
    return this.#session.run(() => this.#conversations.update(id, updates));
  }

  deleteConversation(id: string): Promise<void> {
    return this.#session.run(() => this.#conversations.delete(id));
  }

  getWorkingMemory(params: Scope): Promise<string | null> {
    return this.#session.run(() => this.#workingMemories.get(params));
  }

  setWorkingMemory(params: Scope & { content: string }): Promise<void> {
    return this.#session.run(() => this.#workingMemories.set(params, params.content));
  }

  deleteWorkingMemory(params: Scope): Promise<void> {
    return this.#session.run(() => this.#workingMemories.delete(params));
  }

  getWorkflowState(executionId: string): Promise<WorkflowStateEntry | null> {
    return this.#session.run(() => this.#workflows.get(executionId));
  }

  setWorkflowState(executionId: string, state: WorkflowStateEntry): Promise<void> {
    return this.#session.run(() => this.#workflows.set(executionId, state));
  }

  async updateWorkflowState(
    executionId: string,
    updates: Partial<WorkflowStateEntry>,
  ): Promise<void> {
    const exists = await this.#session.run(() => this.#workflows.update(executionId, updates));
    if (!exists) throw new Error(`Workflow state ${executionId} not found`);
  }

  queryWorkflowRuns(query: WorkflowRunQuery): Promise<WorkflowStateEntry[]> {
    return this.#session.run(() => this.#workflows.query(query ?? {}));
  }

  async getSuspendedWorkflowStates(workflowId: string): Promise<WorkflowStateEntry[]> {
    return workflowId ? this.queryWorkflowRuns({ workflowId, status: "suspended" }) : [];
  }

  /** Waits for calls in flight, and stops the private engine unless others use it. */
  close(): Promise<void> {
    return this.#session.close();
  }
}
