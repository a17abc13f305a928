/** A Redis server, with `ioredis`'s names for its settings. */
export interface RedisConnection {
  /** Default: `127.0.0.1`. */
  host?: string;
  /** Default: 6379. */
  port?: number;
  username?: string;
  password?: string;
  db?: number;
  /** `true` or `{}` for TLS. Certificates of your own go in a URL's `ca`, `cert` and `key`. */
  tls?: boolean | Record<string, never>;
}

/** Give `url` for a server, or `connection` for a store with no server to run. */
export interface RemanentOptions {
  /** A Remanent server, such as `http://127.0.0.1:7432`. */
  url?: string;
  /** From `remanent keys create`. */
  apiKey?: string;

  /** A SQLite file's path, a store's URL such as `redis://localhost`, or a Redis server. */
  connection?: string | RedisConnection;
  /** Keeps applications apart: the start of every key on Redis, and the tenant on other stores. */
  keyPrefix?: string;
  /** The embedding model: a name, a Hugging Face id, a folder, or `none` for keywords only. */
  model?: string;
  /** A `remanent.toml`, for an LLM or other limits. None is read unless it is named here. */
  config?: string;
  /** The `remanent` binary. Default: the package's own, `REMANENT_BINARY`, or the one on `PATH`. */
  binary?: string;

  /** Milliseconds for a call, with its retries. Default: 60,000. */
  timeout?: number;
  /** How often a call is sent again, where that is safe. Default: 3. */
  retries?: number;
}

export interface CallOptions {
  /** Ends the call, which then rejects with the signal's reason. A write may have been applied. */
  signal?: AbortSignal;
  /** Milliseconds, in place of the client's. It may be `Infinity`. */
  timeout?: number;
}
