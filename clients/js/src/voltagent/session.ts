import { MemoryV2Error } from "@voltagent/core";
import { hasCode, messageOf, RemanentError } from "../client/error.js";
import type { RemanentOptions } from "../client/options.js";
import { Remanent } from "../client/remanent.js";
import { Pending } from "../client/waiting.js";
import { requireStore } from "../engine/shared.js";

type ErrorClass = new (message: string, details?: Record<string, unknown>) => MemoryV2Error;

/** What the adapters share: a client, tracking of calls in flight, and error conversion. */
export class Session {
  readonly client: Remanent;
  readonly #pending = new Pending();
  readonly #Failure: ErrorClass;

  constructor(options: RemanentOptions, Failure: ErrorClass) {
    this.client = new Remanent(options);
    this.#Failure = Failure;
    try {
      // An agent swallows the errors of later calls, and would answer without memory.
      requireStore(options);
    } catch (cause) {
      throw this.#converted(cause);
    }
  }

  /** Runs a method, and converts its errors to `@voltagent/core`'s classes. */
  async run<T>(method: () => Promise<T>): Promise<T> {
    try {
      return await this.#pending.add(method());
    } catch (cause) {
      throw this.#converted(cause);
    }
  }

  async close(): Promise<void> {
    await this.#pending.settled();
    await this.client.close();
  }

  #converted(cause: unknown): MemoryV2Error {
    if (cause instanceof MemoryV2Error) return cause;
    const details = cause instanceof RemanentError ? { code: cause.code } : undefined;
    return Object.assign(new this.#Failure(messageOf(cause), details), { cause });
  }
}

/** For `catch`: null in place of `not_found`. */
export function nullIfMissing(error: unknown): null {
  if (hasCode(error, "not_found")) return null;
  throw error;
}
