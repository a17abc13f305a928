import { type EmbeddingAdapter, EmbeddingError } from "@voltagent/core";
import type { RemanentOptions } from "../client/options.js";
import { inBatches } from "./limits.js";
import { Session } from "./session.js";

/** Small enough for a CPU to embed within the timeout. */
const BATCH_SIZE = 100;
/** The first call may fetch the model, and VoltAgent drops a message that it could not embed. */
const FIRST_TIMEOUT = 600_000;

/** Embeds with Remanent's model, which by default runs on the CPU and needs no key. */
export class RemanentEmbedding implements EmbeddingAdapter {
  readonly #session: Session;
  #timeout: number | undefined;
  #model: string;
  #dimensions: number | undefined;

  constructor(options: RemanentOptions) {
    this.#session = new Session(options, EmbeddingError);
    this.#timeout = options.timeout ?? FIRST_TIMEOUT;
    this.#model = options.model ?? "default";
  }

  async embed(text: string): Promise<number[]> {
    const [vector = []] = await this.embedBatch([text]);
    return vector;
  }

  embedBatch(texts: string[]): Promise<number[][]> {
    return this.#session.run(async () => {
      const vectors: number[][] = [];
      await inBatches([...texts], BATCH_SIZE, async (input) => {
        const reply = await this.#session.client.embed({ input }, { timeout: this.#timeout });
        vectors.push(...reply.data.map(({ embedding }) => embedding as number[]));
        this.#model = reply.model;
        this.#dimensions = vectors[0]?.length;
        this.#timeout = undefined;
      });
      return vectors;
    });
  }

  /** Undefined until a text has been embedded, as in core's own adapter. */
  getDimensions(): number {
    // `Memory` expects that, but its type accepts only an adapter that declares a number.
    return this.#dimensions as number;
  }

  /** Until a text has been embedded it is the `model` option, or `default`. */
  getModelName(): string {
    return this.#model;
  }

  /** Waits for calls in flight, and stops the private engine unless others use it. */
  close(): Promise<void> {
    return this.#session.close();
  }
}
