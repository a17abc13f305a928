/** A row of the table of routes. */
export interface Route {
  method: string;
  path: string;
  /** Where its input goes. */
  input: "query" | "body";
  /** Whether it may change anything. */
  writes: boolean;
  /** Whether an `Idempotency-Key` makes it safe to send again. */
  keyed?: boolean;
  /** Whether it takes as long as there is work, so that only a call's own `timeout` bounds it. */
  endless?: boolean;
}
