// VoltAgent's methods have no limits, so work is split and paged to fit the server's.

import { hasCode } from "../client/error.js";
import type { Page, Pages } from "../client/pages.js";

/** The server's default limits. If a server rejects a size, it is halved and retried. */
export const PAGE_SIZE = 1000;
export const WRITE_SIZE = 10_000;

/** Returns true if the request was rejected for having too many items. Nothing was changed. */
export function isOverLimit(error: unknown): boolean {
  if (!hasCode(error, "invalid_input")) return hasCode(error, "too_large");
  return /\((messages_per_request|page_size)\)/.test(error.message);
}

/** Sends the items in order: in one request if they fit, and otherwise in several. */
export async function inBatches<T>(
  items: T[],
  most: number,
  send: (batch: T[]) => Promise<unknown>,
): Promise<void> {
  for (let start = 0; start < items.length;) {
    const batch = items.slice(start, start + most);
    try {
      await send(batch);
      start += batch.length;
    } catch (error) {
      if (batch.length === 1 || !isOverLimit(error)) throw error;
      most = Math.ceil(batch.length / 2);
    }
  }
}

/** Reads `wanted` records, or all. A record that moves between pages is returned once. */
export async function collect<T extends Page & { items: { id: string }[] }>(
  wanted: number | undefined,
  list: (limit: number) => Pages<T>,
): Promise<T["items"][number][]> {
  for (let limit = Math.min(wanted ?? PAGE_SIZE, PAGE_SIZE); ; limit = Math.ceil(limit / 2)) {
    try {
      const found = new Map<string, T["items"][number]>();
      for await (const item of list(limit)) {
        if (found.set(item.id, item).size === wanted) break;
      }
      return [...found.values()];
    } catch (error) {
      if (limit === 1 || !isOverLimit(error)) throw error;
    }
  }
}

/** Normalises a limit or an offset. Zero and negative values mean none. */
export function positive(count: number | undefined): number | undefined {
  if (!count || count <= 0) return undefined;
  return Math.min(Math.ceil(count), 2 ** 32 - 1);
}
