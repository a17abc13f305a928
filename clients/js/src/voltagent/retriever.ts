import {
  type BaseMessage,
  BaseRetriever,
  type RetrieveOptions,
  StorageError,
} from "@voltagent/core";
import type { RemanentOptions } from "../client/options.js";
import { noteRecalled } from "./exposure.js";
import { Session } from "./session.js";

/** In characters. A longer query is slow, and past `query_bytes` it is refused. */
const MAX_QUERY_LENGTH = 4000;

export interface RemanentRetrieverOptions extends RemanentOptions {
  /** How many hits at most. Default: 10. */
  limit?: number;
  /** The context block's token limit. Default: 1,500. */
  maxTokens?: number;
  /** Reranks the best candidates with a cross-encoder. It is slower, and English only. */
  deep?: boolean;
  /** For use as a tool. Default: `search_memory`. */
  toolName?: string;
  toolDescription?: string;
}

/**
 * Long-term recall across all of a user's conversations, as an agent's `retriever` or, through
 * `tool`, when the model asks. The user is the operation's: without one, nothing is recalled.
 */
export class RemanentRetriever extends BaseRetriever {
  readonly #session: Session;
  readonly #settings: { limit?: number; max_tokens?: number; deep?: boolean };

  constructor(options: RemanentRetrieverOptions) {
    // The base class exposes its options, so do not pass it the key or the connection.
    super({
      toolName: options?.toolName ?? "search_memory",
      toolDescription:
        options?.toolDescription ??
        "Searches what this user has said in earlier conversations, and what is known about them.",
    });
    this.#session = new Session(options, StorageError);
    this.#settings = { limit: options.limit, max_tokens: options.maxTokens, deep: options.deep };
  }

  async retrieve(input: string | BaseMessage[], options: RetrieveOptions): Promise<string> {
    const [user, query] = [options?.userId, shortened(questionIn(input))];
    if (!user || !query.trim()) return "";
    // The agent saves the question concurrently, so exclude it, or it would be its own best hit.
    const request = { ...this.#settings, user, query, until: options.startTime };
    const signal = options.abortController?.signal;
    const recalled = await this.#session.run(() =>
      this.#session.client.recall(request, { signal }),
    );
    noteRecalled(options, recalled.included);
    return recalled.context;
  }

  /** Waits for calls in flight, and stops the private engine unless others use it. */
  close(): Promise<void> {
    return this.#session.close();
  }
}

function questionIn(input: string | BaseMessage[]): string {
  if (typeof input === "string") return input;
  const content = input.findLast((message) => message.role === "user")?.content ?? "";
  if (typeof content === "string") return content;
  return content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");
}

/** Keeps the start and the end of a long query, where the question usually is. */
function shortened(query: string): string {
  const half = MAX_QUERY_LENGTH / 2;
  return query.length > MAX_QUERY_LENGTH ? `${query.slice(0, half)}\n${query.slice(-half)}` : query;
}
