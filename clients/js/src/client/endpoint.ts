import { invalid } from "./error.js";
import type { RemanentOptions } from "./options.js";

/** Where a request goes. */
export interface Address {
  /** Without a trailing slash. */
  url: string;
  apiKey?: string;
}

/** A server, or the private engine. */
export interface Endpoint {
  /** Called for each request, because a restarted engine has a new address. */
  address(): Promise<Address>;
  release(): Promise<void>;
}

const ENGINE_OPTIONS = ["keyPrefix", "model", "secrets", "dateOrder", "config", "binary"] as const;

export function serverAt(options: RemanentOptions): Endpoint {
  const { url = "", apiKey } = options;
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw invalid("`url` must start with http:// or https://. A store goes in `connection`");
  }
  const { origin, pathname, username, password, search } = new URL(url);
  if (username || password || search) {
    throw invalid("`url` takes no login and no query. The key goes in `apiKey`");
  }
  const misplaced = ENGINE_OPTIONS.find((name) => options[name] !== undefined);
  if (misplaced) throw invalid(`\`${misplaced}\` goes with \`connection\`. A server has its own`);
  const key = apiKey?.trim();
  if (key && !/^[!-~]+$/.test(key)) throw invalid("`apiKey` has characters that no key has");

  // Accept a trailing `/v1`, as OpenAI's clients do.
  const address = { url: origin + pathname.replace(/(\/v1)?\/*$/, ""), apiKey: key };
  return { address: () => Promise.resolve(address), release: () => Promise.resolve() };
}
