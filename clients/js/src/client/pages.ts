export interface Page {
  items: unknown[];
  next?: string | null;
}

/** Await it for one page, or use `for await` for the items of that page and all that follow. */
export type Pages<T extends Page> = Promise<T> & AsyncIterable<T["items"][number]>;

export function pagesFrom<T extends Page>(
  first: Promise<T>,
  read: (cursor: string) => Promise<T>,
): Pages<T> {
  return Object.assign(first, {
    async *[Symbol.asyncIterator]() {
      for (let page = await first; ; page = await read(page.next)) {
        yield* page.items;
        if (!page.next) return;
      }
    },
  });
}
