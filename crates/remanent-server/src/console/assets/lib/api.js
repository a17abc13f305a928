// Calls the HTTP API, with the key if there is one.

import { queryString } from "./route.js";

/** @import { Access, Listed, Notice, Page, Query, Replies } from "./types.js" */

const KEY = "remanent-key";
/** The default of the server's `page_size`. */
const MAX_PAGE_SIZE = 1000;

export const session = {
  /** @type {Access | null} */
  access: null,
  key: sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY),
};

export class ApiError extends Error {
  /**
   * @param {string} code
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

export const canWrite = () => session.access?.read_only === false;

/**
 * @param {string | null} key
 * @param {Storage} [storage] Where it outlives a reload.
 */
export function useKey(key, storage) {
  session.key = key;
  sessionStorage.removeItem(KEY);
  localStorage.removeItem(KEY);
  if (key) storage?.setItem(KEY, key);
}

/**
 * The path is relative, so that the console works under a proxy's prefix.
 * @param {string} method
 * @param {string} path
 * @param {{ query?: Query, body?: object }} input
 */
export async function request(method, path, { query = {}, body }) {
  const headers = new Headers(body && { "Content-Type": "application/json" });
  if (session.key) headers.set("Authorization", `Bearer ${session.key}`);
  const options = { method, headers, body: body ? JSON.stringify(body) : null };
  const reply = await fetch(`v1/${path}${queryString(query)}`, options).catch(() => {
    throw new ApiError("unreachable", "the server does not answer. Is `remanent serve` running?");
  });
  if (reply.ok) return reply;
  const { error } = await reply.json().catch(() => ({}));
  throw new ApiError(error?.code ?? "", error?.message ?? `the server answered ${reply.status}`);
}

/**
 * @template {keyof Replies} P
 * @param {P} path
 * @param {Query} [query]
 * @returns {Promise<Replies[P]>}
 */
export async function get(path, query = {}) {
  return (await request("GET", path, { query })).json();
}

/**
 * @param {"POST" | "PUT" | "PATCH"} method
 * @param {string} path
 * @param {object} body
 */
export async function send(method, path, body) {
  return (await request(method, path, { body })).json();
}

/**
 * A paginated list that fetches pages on demand.
 * @template {keyof Listed} P
 */
export class Listing {
  /** @type {Listed[P][]} */
  items = [];
  isComplete = false;

  /**
   * @param {P} path
   * @param {Query} query
   */
  constructor(path, query) {
    this.path = path;
    /** @type {Query & { limit: number }} */
    this.query = { limit: MAX_PAGE_SIZE, ...query };
  }

  /** @param {(items: Listed[P][]) => boolean} [isEnough] Default: all of it. */
  async read(isEnough = () => false) {
    while (!this.isComplete && !isEnough(this.items)) {
      const page = await this.#nextPage();
      this.items.push(...page.items);
      this.query = { ...this.query, cursor: page.next };
      this.isComplete = !page.next;
    }
    return this.items;
  }

  /** @returns {Promise<Page<Listed[P]>>} */
  async #nextPage() {
    try {
      return await (await request("GET", this.path, { query: this.query })).json();
    } catch (error) {
      const isTooLarge = error instanceof ApiError && error.message.includes("(page_size)");
      if (!isTooLarge || this.query.limit === 1) throw error;
      this.query.limit = Math.ceil(this.query.limit / 10);
      return this.#nextPage();
    }
  }
}

/**
 * Fetches all facts, including superseded and edited versions, oldest first.
 * @param {string} user
 * @param {string} [asOf]
 */
export const allFacts = (user, asOf) =>
  new Listing("facts", { user, status: "all", as_of: asOf }).read();

/**
 * The titles of the conversations that have one, by id.
 * @param {string} user
 */
export async function titles(user) {
  const records = await new Listing("conversations", { user }).read();
  return new Map(records.filter(({ title }) => title).map(({ id, title }) => [id, title]));
}

/**
 * The paths of the files at a path or beneath it.
 * @param {string} space
 * @param {string} path
 */
export async function filesAt(space, path) {
  return Object.keys((await get("files/versions", { space, path })).versions);
}

/**
 * Runs the queued jobs now. Throws with the server's reason if any remain.
 * @param {string} [user] Default: all that the key reaches.
 */
export async function settle(user) {
  /** @type {{ notices: Notice[] }} */
  const { notices } = await send("POST", "work/settle", { user });
  if ((await get("work", { user })).items.length === 0) return;
  // Prefer the `unfinished` notice: the one about a missing model may be unrelated.
  const reason = notices.find(({ code }) => code === "unfinished") ?? notices[0];
  throw new ApiError("unfinished", reason?.message ?? "some work is still waiting");
}

/** @param {string} user */
export const ownSpace = (user) => `user:${user}`;
