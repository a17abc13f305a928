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
  /** `relaxed` accepts a server that may lose acknowledged writes. */
  durability?: "relaxed";
}

/** Give `url` to use a server, or `connection` to open a store without running one. */
export interface RemanentOptions {
  /** A Remanent server, such as `http://127.0.0.1:7432`. */
  url?: string;
  /** From `remanent keys create`. */
  apiKey?: string;

  /** A SQLite file's path, a store's URL such as `redis://localhost`, or a Redis server. */
  connection?: string | RedisConnection;
  /** Isolates applications: the key prefix on Redis, and the tenant on other stores. */
  keyPrefix?: string;
  /** The embedding model: a name, a Hugging Face id, a folder, or `none` for keywords only. */
  model?: string;
  /** What becomes of keys, passwords and card numbers. Default: `mask`. */
  secrets?: "mask" | "redact" | "keep";
  /** How to read 03/04/2027 if the user's other dates do not say. Default: it is not dated. */
  dateOrder?: "dmy" | "mdy";
  /** A `remanent.toml`, for an LLM or other limits. None is read unless it is named here. */
  config?: string;
  /** The `remanent` binary. Default: the package's own, `REMANENT_BINARY`, or the one on `PATH`. */
  binary?: string;

  /** The timeout for a call, including its retries, in milliseconds. Default: 60,000. */
  timeout?: number;
  /** The maximum number of retries, for calls that are safe to retry. Default: 3. */
  retries?: number;
}

export interface CallOptions {
  /** Aborts the call, which rejects with the signal's reason. A write may have been applied. */
  signal?: AbortSignal;
  /** Overrides the client's timeout, in milliseconds. It may be `Infinity`. */
  timeout?: number;
}
