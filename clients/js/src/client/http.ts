// Sends one HTTP request. It uses node:http because fetch times out an import after five minutes,
// and frameworks patch fetch to cache responses or to use a proxy.

import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { pipeline } from "node:stream/promises";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Address } from "./endpoint.js";
import { brokenConnection, RemanentError, reportedError } from "./error.js";
import { parse } from "./json.js";

export interface Request {
  method: string;
  /** The path and the query string. */
  target: string;
  headers: Record<string, string>;
  body?: Uint8Array | AsyncIterable<Uint8Array | string>;
  /** Whether it may be long-lived, and so should not occupy a pooled connection. */
  isLong: boolean;
}

/** Idle connections close before the server would close them, and do not keep Node running. */
const POOL = { keepAlive: true, timeout: 5000, maxSockets: 128 };
const PLAIN = { send: http.request, agent: new http.Agent(POOL) };
const SECURE = { send: https.request, agent: new https.Agent(POOL) };

/** Resolves once the response headers arrive, whatever the status. */
export function exchange(
  { url, apiKey }: Address,
  { method, target, headers, body, isLong }: Request,
  signal: AbortSignal,
): Promise<IncomingMessage> {
  const { send, agent } = url.startsWith("https:") ? SECURE : PLAIN;
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const request = send(url + target, {
      method,
      headers: apiKey ? { ...headers, authorization: `Bearer ${apiKey}` } : headers,
      agent: isLong ? false : agent,
      signal,
    });
    request.on("error", (cause) => reject(brokenConnection(cause)));
    request.on("response", (response) => {
      // An error response can arrive before the whole body is sent.
      response.on("close", () => request.writableFinished || request.destroy());
      resolve(response);
    });
    if (body === undefined || body instanceof Uint8Array) {
      request.end(body);
    } else {
      // Errors are reported by `watched` or by the request's error handler.
      pipeline(watched(body, reject), request).catch(() => request.destroy());
    }
  });
}

/** Reports the source's own error, rather than the connection error that it causes. */
async function* watched<T>(source: AsyncIterable<T>, report: (error: unknown) => void) {
  const failed = (error: unknown) => {
    report(error);
    throw error;
  };
  const chunks = source[Symbol.asyncIterator]();
  try {
    for (let next; !(next = await chunks.next().catch(failed)).done;) {
      yield next.value;
      // Yield to the event loop, so that an early error response can be read.
      await nextTurn();
    }
  } finally {
    await chunks.return?.();
  }
}

/** Yields a response's body, and throws if the connection breaks. */
export async function* chunksOf(response: IncomingMessage): AsyncGenerator<Buffer> {
  try {
    yield* response;
  } catch (cause) {
    throw brokenConnection(cause);
  }
}

async function textOf(response: IncomingMessage): Promise<string> {
  const chunks = [];
  for await (const chunk of chunksOf(response)) chunks.push(chunk);
  return Buffer.concat(chunks).toString();
}

export async function jsonOf<T>(response: IncomingMessage): Promise<T> {
  const text = await textOf(response);
  try {
    return parse(text) as T;
  } catch {
    throw badReply(response);
  }
}

export async function errorOf(response: IncomingMessage): Promise<RemanentError> {
  return reportedError(await textOf(response), response.statusCode) ?? badReply(response);
}

/** Checks the content type, so that a proxy's login page is not taken for an export. */
export function ofType(response: IncomingMessage, mediaType: string): IncomingMessage {
  if (response.headers["content-type"]?.startsWith(mediaType)) return response;
  response.destroy();
  throw badReply(response);
}

function badReply({ statusCode: status }: IncomingMessage): RemanentError {
  const message = `the reply, with status ${status}, is not from a Remanent server`;
  return new RemanentError("bad_reply", message, { status });
}
