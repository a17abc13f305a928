import {
  type SearchResult,
  type VectorAdapter,
  VectorError,
  type VectorItem,
  type VectorSearchOptions,
} from "@voltagent/core";
import { hasCode, invalid } from "../client/error.js";
import type { RemanentOptions } from "../client/options.js";
import type * as api from "../generated/types.js";
import { inBatches, PAGE_SIZE, positive, WRITE_SIZE } from "./limits.js";
import { plain, withoutAbsent } from "./records/values.js";
import { nullIfMissing, Session } from "./session.js";

export interface RemanentVectorsOptions extends RemanentOptions {
  /** The collection's name. Each has its own items and dimension. Default: `default`. */
  collection?: string;
  /** A longer vector is refused. Default: 65,536, which is also the most. */
  maxVectorDimensions?: number;
}

/** VoltAgent's vectors. Search is exact. It needs a key to the whole tenant. */
export class RemanentVectors implements VectorAdapter {
  readonly #session: Session;
  readonly #place: { collection: string | undefined };
  readonly #maxDimensions: number;

  constructor(options: RemanentVectorsOptions) {
    this.#session = new Session(options, VectorError);
    this.#place = { collection: options.collection };
    this.#maxDimensions = options.maxVectorDimensions ?? Infinity;
    if (!(this.#maxDimensions >= 1)) throw invalid("`maxVectorDimensions` must be at least 1");
  }

  store(id: string, vector: number[], metadata?: Record<string, unknown>): Promise<void> {
    return this.storeBatch([{ id, vector, metadata }]);
  }

  storeBatch(items: VectorItem[]): Promise<void> {
    return this.#session.run(() => {
      const most = this.#maxDimensions;
      const size = items.find(({ vector }) => vector.length > most)?.vector.length;
      if (size) throw invalid(`Vector dimensions (${size}) exceed maximum (${most})`);
      return inBatches(items.map(toItem), WRITE_SIZE, (items) =>
        this.#session.client.upsertVectors({ ...this.#place, items }).catch(toVectorError),
      );
    });
  }

  search(vector: number[], options?: VectorSearchOptions): Promise<SearchResult[]> {
    return this.#session.run(async () => {
      const { limit, threshold } = options ?? {};
      if (limit === 0) return [];
      const [wanted, filter] = [positive(limit) ?? 10, plain(options?.filter)];
      // An undefined value asks for items that lack the key. JSON would drop it, and so a filter
      // on a missing user would match every user.
      const lacking = Object.keys(filter ?? {}).filter((key) => filter?.[key] === undefined);
      const asked = lacking.length > 0 ? PAGE_SIZE : Math.min(wanted, PAGE_SIZE);
      const search = async (limit: number) => {
        const query = { ...this.#place, vector: Array.from(vector), limit, threshold, filter };
        return (await this.#session.client.searchVectors(query).catch(toVectorError)).items;
      };
      let hits = await search(asked);
      // More than one page is wanted. The server rejects the request if that exceeds its limit.
      if (hits.length === asked && wanted > asked) hits = await search(wanted);
      return hits
        .filter(({ item }) => lacking.every((key) => item.metadata?.[key] === undefined))
        .slice(0, wanted)
        .map(({ item, score, distance }) => ({ ...fromItem(item), score, distance }));
    });
  }

  get(id: string): Promise<VectorItem | null> {
    return this.#session.run(() =>
      this.#session.client.getVector({ ...this.#place, id }).then(fromItem, nullIfMissing),
    );
  }

  delete(id: string): Promise<void> {
    return this.deleteBatch([id]);
  }

  deleteBatch(ids: string[]): Promise<void> {
    const remove = (ids: string[]) => this.#session.client.deleteVectors({ ...this.#place, ids });
    return this.#session.run(() => inBatches(ids, WRITE_SIZE, remove));
  }

  async count(): Promise<number> {
    return (await this.#session.run(() => this.#session.client.countVectors(this.#place))).count;
  }

  async clear(): Promise<void> {
    await this.#session.run(() => this.#session.client.clearVectors(this.#place));
  }

  /** Waits for calls in flight, and stops the private engine unless others use it. */
  close(): Promise<void> {
    return this.#session.close();
  }
}

function toItem({ id, vector, metadata, content }: VectorItem): api.VectorItem {
  return { id, vector: Array.from(vector), metadata: plain(metadata), content };
}

function fromItem(item: api.VectorItem): VectorItem {
  return withoutAbsent(item) as VectorItem;
}

/** For `catch`: rewords a dimension mismatch to match the official adapters. */
function toVectorError(error: unknown): never {
  const sizes =
    hasCode(error, "invalid_input") && /mismatch: expected (\d+, got \d+)/.exec(error.message);
  if (!sizes) throw error;
  throw new VectorError(`Vector dimension mismatch. Expected ${sizes[1]}`, { code: error.code });
}
