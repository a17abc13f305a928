/**
 * Has calls on one record take effect in the order that they were made. An agent writes a streaming
 * reply again and again, and over several connections an old version could overtake a new one.
 */
export class WriteQueue {
  readonly #last = new Map<string, Promise<unknown>>();

  /** The keys that have a write under way. */
  get busy(): string[] {
    return [...this.#last.keys()];
  }

  /** Runs after the earlier writes to these keys, whether or not they succeed. */
  async read<T>(keys: string[], task: () => Promise<T>): Promise<T> {
    await Promise.all(keys.flatMap((key) => this.#last.get(key) ?? []));
    return task();
  }

  /** As `read`, and later calls on `keys` wait for it. Those on `alsoAfter` do not. */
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
