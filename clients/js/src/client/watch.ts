// Reads server-sent events, and resumes from the last one after a disconnection.

import type { IncomingMessage } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import type { FileEvent } from "../generated/types.js";
import { brokenConnection, hasCode, isTransient, reportedError } from "./error.js";
import { chunksOf } from "./http.js";
import { onAbort, backoffDelay } from "./waiting.js";

/** The server sends a heartbeat every 15 seconds, so this much silence means a dead connection. */
const IDLE_TIMEOUT = 45_000;

/** Yields every change since the watch began. After a reconnection, some may be repeated. */
export interface FileWatch extends AsyncIterable<FileEvent> {
  /** Pass it as `cursor` to resume from here in another watch. */
  readonly cursor: string;
  /** Ends the iteration. Leaving a `for await` loop does the same. */
  close(): void;
}

type Connect = (cursor: string | undefined, signal: AbortSignal) => Promise<IncomingMessage>;
type Fields = Partial<Record<string, string>>;

/** Resolves once the server is watching. Aborting `ending` ends the watch, and vice versa. */
export async function openWatch(
  connect: Connect,
  from: string | undefined,
  ending: AbortController,
  signal?: AbortSignal,
): Promise<FileWatch> {
  let cursor = from;
  const stopListening = onAbort(signal, () => ending.abort());
  onAbort(ending.signal, stopListening);

  /** Yields `undefined` first, once the watch is ready. */
  async function* follow(): AsyncGenerator<FileEvent | undefined> {
    let [isReady, failures] = [false, 0];
    while (!ending.signal.aborted) {
      try {
        const response = await connect(cursor, ending.signal);
        for await (const { event, id, data } of eventsOf(response, ending.signal)) {
          if (event === "error") throw reportedError(data ?? "") ?? brokenConnection("bad event");
          cursor = id ?? cursor;
          if (event === undefined && data) yield JSON.parse(data) as FileEvent;
          if (event !== "ready") failures = 0;
          else if (!isReady) yield void (isReady = true);
        }
        throw brokenConnection("the watch was ended");
      } catch (error) {
        const shouldReconnect = isReady && (isTransient(error) || hasCode(error, "timeout"));
        if (!shouldReconnect && !ending.signal.aborted) throw error;
      }
      await sleep(backoffDelay(failures++), undefined, { signal: ending.signal }).catch(() => {});
    }
    signal?.throwIfAborted();
  }

  const events = follow();
  await events.next().catch((error: unknown) => {
    ending.abort();
    throw error;
  });
  return {
    get cursor() {
      return cursor ?? "";
    },
    close: () => ending.abort(),
    async *[Symbol.asyncIterator]() {
      try {
        yield* events as AsyncGenerator<FileEvent>;
      } finally {
        ending.abort();
      }
    },
  };
}

async function* eventsOf(response: IncomingMessage, ending: AbortSignal): AsyncGenerator<Fields> {
  const stopListening = onAbort(ending, () => response.destroy());
  response.setTimeout(IDLE_TIMEOUT, () => response.destroy());
  const decoder = new TextDecoder();
  let unread = "";
  try {
    for await (const chunk of chunksOf(response)) {
      const blocks = (unread + decoder.decode(chunk, { stream: true })).split("\n\n");
      unread = blocks.pop() ?? "";
      for (const block of blocks) {
        if (ending.aborted) return;
        yield Object.fromEntries(
          block.split("\n").map((line) => line.split(/: ?(.*)/s, 2)),
        ) as Fields;
      }
    }
  } finally {
    stopListening();
  }
}
