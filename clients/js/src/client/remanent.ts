import type { IncomingMessage } from "node:http";
import type { Readable } from "node:stream";
import { Operations } from "../generated/operations.js";
import { ROUTES } from "../generated/routes.js";
import type { ExportMemory, Imported, ImportMemory, WatchFiles } from "../generated/types.js";
import { jsonOf, ofType } from "./http.js";
import type { CallOptions, RemanentOptions } from "./options.js";
import { type Page, type Pages, pagesFrom } from "./pages.js";
import type { Route } from "./route.js";
import { downloadOf, type ImportSource, uploadOf } from "./streams.js";
import { Transport } from "./transport.js";
import { onAbort } from "./waiting.js";
import { type FileWatch, openWatch } from "./watch.js";

/** A client for a server, or for a store through a private engine. It connects on its first call. */
export class Remanent extends Operations {
  readonly #transport: Transport;
  readonly #watches = new Set<AbortController>();

  constructor(options: RemanentOptions) {
    super();
    this.#transport = new Transport(options);
  }

  /**
   * Export one user's memory or the tenant's, as JSON lines. The stream fails if it is truncated.
   */
  exportMemory(input: ExportMemory = {}, options: CallOptions = {}): Promise<Readable> {
    const read = (response: IncomingMessage) =>
      downloadOf(ofType(response, "application/x-ndjson"), options.signal);
    const route = ROUTES.exportMemory;
    return this.#transport.send({ ...options, route, input, read, isLong: true });
  }

  /** Import message lines, or a ChatGPT, Claude or Remanent export, of any size. */
  async importMemory(
    content: ImportSource,
    input: ImportMemory = {},
    options?: CallOptions,
  ): Promise<Imported> {
    const [route, upload] = [ROUTES.importMemory, uploadOf(content)];
    return this.#transport.send({ ...options, route, input, upload, read: jsonOf<Imported> });
  }

  /** Follow changes at a path and beneath it. Every change after this resolves is reported. */
  watchFiles(input: WatchFiles = {}, options: CallOptions = {}): Promise<FileWatch> {
    const { cursor: from, ...place } = input;
    const connect = (cursor: string | undefined, signal: AbortSignal) =>
      this.#transport.send({
        route: ROUTES.watchFiles,
        input: { ...place, cursor },
        read: (response) => ofType(response, "text/event-stream"),
        isLong: true,
        timeout: options.timeout,
        signal,
      });
    const ending = new AbortController();
    this.#watches.add(ending);
    onAbort(ending.signal, () => this.#watches.delete(ending));
    return openWatch(connect, from, ending, options.signal);
  }

  /**
   * Ends its watches, waits for its calls, and stops the private engine unless others use it.
   * A program need not call it to exit. A later call connects again.
   */
  close(): Promise<void> {
    this.#watches.forEach((watch) => watch.abort());
    return this.#transport.close();
  }

  protected call<T>(route: Route, input: object, options?: CallOptions): Promise<T> {
    return this.#transport.send({ ...options, route, input, read: jsonOf<T> });
  }

  protected pages<T extends Page>(route: Route, input: object, options?: CallOptions): Pages<T> {
    const query = { ...input };
    return pagesFrom(this.call<T>(route, input, options), (cursor) =>
      this.call<T>(route, { ...query, cursor }, options),
    );
  }
}
