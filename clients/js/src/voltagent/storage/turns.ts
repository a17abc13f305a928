// An agent saves a turn's input in the background, so a fast reply can arrive first. The reply
// waits for the input, or it would be stored before its question.

import type { OperationContext } from "@voltagent/core";
import type { UIMessage } from "../records/message.js";

/** The input may never arrive, because embedding it can fail. */
const INPUT_TIMEOUT = 3000;

/** One run of an agent. */
class Turn {
  readonly #input: { role: string; id?: string }[];
  #missing: number;
  #arrived?: Promise<void>;
  #release?: () => void;

  constructor({ input = [], resolvedMemory }: OperationContext) {
    this.#input = typeof input === "string" ? [{ role: "user" }] : input;
    // With no context to read, an agent saves only its replies.
    const isSaved = resolvedMemory?.contextLimit !== 0;
    this.#missing = isSaved ? this.#input.filter(({ role }) => role === "user").length : 0;
  }

  admit({ id, role }: UIMessage): Promise<void> | undefined {
    // Waiting replies resume only after this call has been queued.
    if (role === "user" && --this.#missing === 0) this.#release?.();
    const mayBeInput = this.#input.some((it) => it.role === "assistant" && (it.id ?? id) === id);
    if (role !== "assistant" || mayBeInput || this.#missing <= 0) return undefined;
    return (this.#arrived ??= new Promise((resolve) => {
      const timer = setTimeout(resolve, INPUT_TIMEOUT);
      this.#release = () => resolve(clearTimeout(timer));
    }));
  }
}

const turns = new WeakMap<OperationContext, Turn>();

/**
 * Registers a message that is about to be written, and returns what it must wait for, if anything.
 */
export function inputBefore(
  message: UIMessage,
  context: OperationContext | undefined,
): Promise<void> | undefined {
  const { operationId } = (message.metadata ?? {}) as { operationId?: unknown };
  if (!context?.operationId || operationId !== context.operationId) return undefined;
  const turn = turns.get(context) ?? new Turn(context);
  turns.set(context, turn);
  return turn.admit(message);
}
