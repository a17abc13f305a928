/** The definition of one API route. */
export interface Route {
  method: string;
  path: string;
  /** Where its input goes. */
  input: "query" | "body";
  /** Whether it may change anything. */
  writes: boolean;
  /** Whether an `Idempotency-Key` makes it safe to retry. */
  keyed?: boolean;
  /** Whether its duration is unbounded, so that only a per-call `timeout` applies. */
  endless?: boolean;
}
