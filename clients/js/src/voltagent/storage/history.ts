// Reads messages. VoltAgent's times are milliseconds, and Remanent's are microseconds.

import type { GetMessagesOptions } from "@voltagent/core";
import type { Remanent } from "../../client/remanent.js";
import type { Message, Role } from "../../generated/types.js";
import { positive } from "../limits.js";
import { fromMessage, type StoredMessage } from "../records/message.js";
import { endOf, startOf } from "../records/time.js";

const ROLES: Role[] = ["system", "user", "assistant", "tool"];

/**
 * A page boundary can fall among messages that share a millisecond, as a batch's do. This maps the
 * first message's Date to the tied ids already returned, so that `before` can return the rest.
 */
const pageStarts = new WeakMap<Date, { place: string; time: number; given: Set<string> }>();

export async function readHistory(
  client: Remanent,
  user: string,
  conversation: string,
  { roles: named, before, after, limit }: GetMessagesOptions,
): Promise<StoredMessage[]> {
  const roles = ROLES.filter((role) => named?.includes(role));
  if (named?.length && roles.length === 0) return [];
  const [place, last] = [JSON.stringify([user, conversation]), positive(limit)];
  const read = async (from: Date | undefined, to: Date | undefined, last?: number) => {
    const bounds = { after: from ? endOf(from) : undefined, before: to ? startOf(to) : undefined };
    return (await client.getHistory({ user, conversation, roles, last, ...bounds })).items;
  };

  let found = await read(after, before, last);
  const start = before && pageStarts.get(before);
  if (start?.place === place && start.time === before?.getTime() && !(after && after >= before)) {
    const tied = await read(new Date(start.time - 1), new Date(start.time + 1));
    const end = tied.findIndex(({ id }) => start.given.has(id));
    found = found.concat(end < 0 ? tied : tied.slice(0, end)).slice(-(last ?? 0));
  }

  const page = found.map(fromMessage);
  const first = page[0]?.metadata.createdAt;
  if (first && page.length === last) {
    const isTied = (message: Message) => Date.parse(message.time) === first.getTime();
    const given = new Set(found.filter(isTied).map(({ id }) => id));
    pageStarts.set(first, { place, time: first.getTime(), given });
  }
  return page;
}
