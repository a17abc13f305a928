// One exchange. It uses node:http and not fetch, which gives up on an import after five minutes,
// and which frameworks patch to cache replies or to send them through a proxy.

import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { pipeline } from "node:stream/promises";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Address } from "./endpoint.js";
import { brokenConnection, RemanentError, reportedError } from "./error.js";

export interface Request {
  method: string;
  /** The path and the query string. */
  target: string;
  headers: Record<string, string>;
  body?: Uint8Array | AsyncIterable<Uint8Array | string>;
  /** Whether it may last long, and so should not take a connection that others wait for. */
  isLong: boolean;
}

/** Idle connections close before the server would close them, and do not keep Node running. */
const POOL = { keepAlive: true, timeout: 5000, maxSockets: 128 };
const PLAIN = { send: http.request, agent: new http.Agent(POOL) };
const SECURE = { send: https.request, agent: new https.Agent(POOL) };

/** Resolves once the reply begins, whatever its status. */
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
      // A refusal can come before all of the body has gone.
      response.on("close", () => request.writableFinished || request.destroy());
      resolve(response);
    });
    if (body === undefined || body instanceof Uint8Array) {
      request.end(body);
    } else {
      // Its failures arrive as the source's or as the request's.
      pipeline(watched(body, reject), request).catch(() => request.destroy());
    }
  });
}

/** A source that fails is reported as itself, and not as the connection that it breaks. */
async function* watched<T>(source: AsyncIterable<T>, report: (error: unknown) => void) {
  const failed = (error: unknown) => {
    report(error);
    throw error;
  };
  const chunks = source[Symbol.asyncIterator]();
  try {
    for (let next; !(next = await chunks.next().catch(failed)).done;) {
      yield next.value;
      // A source that never waits would keep a refusal from being read.
      await nextTurn();
    }
  } finally {
    await chunks.return?.();
  }
}

/** A reply's body. It fails if that breaks off. */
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
    return JSON.parse(text) as T;
  } catch {
    throw badReply(response);
  }
}

export async function errorOf(response: IncomingMessage): Promise<RemanentError> {
  return reportedError(await textOf(response), response.statusCode) ?? badReply(response);
}

/** Keeps a login page, say, from passing for an export. */
export function ofType(response: IncomingMessage, mediaType: string): IncomingMessage {
  if (response.headers["content-type"]?.startsWith(mediaType)) return response;
  response.destroy();
  throw badReply(response);
}

function badReply({ statusCode: status }: IncomingMessage): RemanentError {
  const message = `the reply, with status ${status}, is not from a Remanent server`;
  return new RemanentError("bad_reply", message, { status });
}
