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
  // A file may fail to open before it is read. Reading it then reports that.
  if (source instanceof Readable) source.on("error", () => {});
  return source;
}

export function downloadOf(response: IncomingMessage, signal?: AbortSignal): Readable {
  const stream = Readable.from(chunksOf(response), { objectMode: false });
  const destroy = stream._destroy.bind(stream);
  // The generator cannot be ended while it waits, so its source is ended first.
  stream._destroy = (error, done) => {
    response.destroy();
    destroy(error, (late) => done(error ?? late));
  };
  const stopListening = onAbort(signal, () => stream.destroy(signal?.reason as Error));
  return stream.once("close", stopListening);
}
