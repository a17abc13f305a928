// The bodies of exports and imports.

import type { IncomingMessage } from "node:http";
import { Readable } from "node:stream";
import { invalid } from "./error.js";
import { chunksOf, type Request } from "./http.js";
import { onAbort } from "./waiting.js";

/** A file's content: whole, or as a stream such as `createReadStream` and `exportMemory` give. */
export type ImportSource = string | Uint8Array | AsyncIterable<Uint8Array | string>;

export function uploadOf(source: ImportSource): Request["body"] {
  if (typeof source === "string") return Buffer.from(source);
  if (source instanceof Uint8Array) return source;
  if (typeof source?.[Symbol.asyncIterator] !== "function") {
    throw invalid("the content to import must be a string, bytes or a stream");
  }
  // Suppress an early `error` event, as for a missing file. Reading the stream reports it.
  if (source instanceof Readable) source.on("error", () => {});
  return source;
}

export function downloadOf(response: IncomingMessage, signal?: AbortSignal): Readable {
  const stream = Readable.from(chunksOf(response), { objectMode: false });
  const destroy = stream._destroy.bind(stream);
  // A generator cannot be ended while it awaits, so destroy its source first.
  stream._destroy = (error, done) => {
    response.destroy();
    destroy(error, (late) => done(error ?? late));
  };
  const stopListening = onAbort(signal, () => stream.destroy(signal?.reason as Error));
  return stream.once("close", stopListening);
}
