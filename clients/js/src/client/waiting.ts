import { invalid, RemanentError } from "./error.js";

/** `setTimeout` fires at once for any longer delay. */
const MAX_TIMER = 2 ** 31 - 1;
const FIRST_DELAY = 200;
const MAX_DELAY = 5000;

/** Runs `work`, and rejects if the timeout expires or `signal` aborts. */
export async function withTimeout<T>(
  timeout: number,
  signal: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  if (!(timeout > 0)) throw invalid("`timeout` must be a number of milliseconds above 0");
  signal?.throwIfAborted();
  const own = new AbortController();
  const expire = () =>
    own.abort(new RemanentError("timeout", `Remanent did not answer within ${timeout} ms`));
  // Set a timer even with no timeout: it keeps Node running while an engine starts.
  const timer = setTimeout(timeout > MAX_TIMER ? () => {} : expire, Math.min(timeout, MAX_TIMER));
  const stopListening = onAbort(signal, () => own.abort(signal?.reason));
  try {
    const ended = new Promise<never>((_, reject) => {
      onAbort(own.signal, () => reject(own.signal.reason as Error));
    });
    return await Promise.race([ended, work(own.signal)]);
  } finally {
    clearTimeout(timer);
    stopListening();
  }
}

/** Returns a function that stops listening. */
export function onAbort(signal: AbortSignal | undefined, act: () => void): () => void {
  if (signal?.aborted) act();
  signal?.addEventListener("abort", act);
  return () => signal?.removeEventListener("abort", act);
}

/** Returns the delay before the next attempt in milliseconds: exponential back-off with jitter. */
export function backoffDelay(failures: number, atLeast = 0): number {
  const pause = Math.max(Math.min(FIRST_DELAY * 2 ** failures, MAX_DELAY), atLeast);
  return Math.min(pause * (1 + Math.random() / 2), MAX_TIMER);
}

/** Tracks the calls in flight, so that `close` can wait for them. */
export class Pending {
  readonly #running = new Set<Promise<unknown>>();

  async add<T>(work: Promise<T>): Promise<T> {
    this.#running.add(work);
    try {
      return await work;
    } finally {
      this.#running.delete(work);
    }
  }

  async settled(): Promise<void> {
    while (this.#running.size > 0) await Promise.allSettled(this.#running);
  }
}
