import { randomUUID } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { privateEngine } from "../engine/shared.js";
import { toJson, toQuery } from "./encode.js";
import { type Endpoint, serverAt } from "./endpoint.js";
import { changedNothing, invalid, isTransient } from "./error.js";
import { errorOf, exchange, type Request } from "./http.js";
import type { CallOptions, RemanentOptions } from "./options.js";
import type { Route } from "./route.js";
import { backoffDelay, Pending, withTimeout } from "./waiting.js";

/** The server's default for `wait_seconds`. */
const DEFAULT_WAIT_SECONDS = 30;

export interface Call<T> extends CallOptions {
  route: Route;
  input: object;
  /** The body of an import. */
  upload?: Request["body"];
  /** Whether its reply streams. */
  isLong?: boolean;
  /** Reads a successful response. A failure here may be retried too. */
  read: (response: IncomingMessage) => T | Promise<T>;
}

/** Sends calls to an endpoint, with timeouts and retries. */
export class Transport {
  readonly #endpoint: Endpoint;
  readonly #timeout: number;
  readonly #retries: number;
  readonly #pending = new Pending();

  constructor(options: RemanentOptions = {}) {
    if (!options.url === !options.connection) {
      throw invalid("give exactly one of `url`, for a server, and `connection`, for a store");
    }
    this.#endpoint = options.url ? serverAt(options) : privateEngine(options);
    this.#timeout = options.timeout ?? 60_000;
    this.#retries = options.retries ?? 3;
  }

  async send<T>(call: Call<T>): Promise<T> {
    // Encode now, so that the caller can safely mutate the input afterwards.
    const request = requestFor(call);
    const timeout = call.timeout ?? this.#timeoutFor(call);
    return this.#pending.add(
      withTimeout(timeout, call.signal, (signal) => this.#sendWithRetries(call, request, signal)),
    );
  }

  async close(): Promise<void> {
    await this.#pending.settled();
    await this.#endpoint.release();
  }

  #timeoutFor({ route, input, upload }: Call<unknown>): number {
    if (route.endless || upload) return Infinity;
    const { wait, wait_seconds } = input as { wait?: boolean; wait_seconds?: number };
    return this.#timeout + (wait ? Math.max(wait_seconds ?? DEFAULT_WAIT_SECONDS, 0) * 1000 : 0);
  }

  async #sendWithRetries<T>(
    { route, read }: Call<T>,
    request: Request,
    signal: AbortSignal,
  ): Promise<T> {
    const isRepeatable = !route.writes || route.keyed;
    const isStreamed = request.body !== undefined && !(request.body instanceof Uint8Array);
    for (let failures = 0; ; failures++) {
      let response;
      try {
        response = await exchange(await this.#endpoint.address(), request, signal);
        if (response.statusCode !== 200) throw await errorOf(response);
        return await read(response);
      } catch (error) {
        const isSafe = changedNothing(error) || (isRepeatable && isTransient(error));
        if (!isSafe || isStreamed || !(failures < this.#retries)) throw error;
      }
      const asked = Number(response?.headers["retry-after"]) * 1000 || 0;
      await sleep(backoffDelay(failures, asked), undefined, { signal });
    }
  }
}

function requestFor({ route, input, upload, isLong = false }: Call<unknown>): Request {
  if (typeof input !== "object" || input === null) throw invalid("the input must be an object");
  const { method, path } = route;
  if (route.input === "query") {
    const headers: Request["headers"] = upload
      ? { "content-type": "application/octet-stream" }
      : {};
    const target = path + toQuery(input);
    return { method, target, headers, body: upload, isLong: isLong || upload !== undefined };
  }
  const key = route.keyed && { "idempotency-key": randomUUID() };
  const headers = { "content-type": "application/json", ...key };
  return { method, target: path, headers, body: toJson(input), isLong };
}
