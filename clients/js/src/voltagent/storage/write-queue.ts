/**
 * Serialises calls on the same record. An agent rewrites a streaming reply many times, and over
 * several connections an old version could overwrite a newer one.
 */
export class WriteQueue {
  readonly #last = new Map<string, Promise<unknown>>();

  /** The keys that have a write in flight. */
  get busy(): string[] {
    return [...this.#last.keys()];
  }

  /** Runs after the earlier writes to these keys, whether or not they succeed. */
  async read<T>(keys: string[], task: () => Promise<T>): Promise<T> {
    await Promise.all(keys.flatMap((key) => this.#last.get(key) ?? []));
    return task();
  }

  /** Like `read`, but later calls on `keys` wait for it. Those on `alsoAfter` do not. */
  write<T>(keys: string[], task: () => Promise<T>, alsoAfter: string[] = []): Promise<T> {
    const result = this.read([...keys, ...alsoAfter], task);
    const leave = () => {
      for (const key of keys) if (this.#last.get(key) === done) this.#last.delete(key);
    };
    const done: Promise<unknown> = result.then(leave, leave);
    for (const key of keys) this.#last.set(key, done);
    return result;
  }
}
