// Encodes input as a query string or JSON. Both are UTF-8, which cannot hold a lone surrogate.

import { invalid, messageOf } from "./error.js";
import { stringify } from "./json.js";

/** A lone surrogate becomes U+FFFD in these fields. Elsewhere it is rejected: ids could collide. */
const TEXT_FIELDS = /^(text|parts|content|expected|title|query|input|metadata|data)$/;
/** `JSON.stringify` writes only lone surrogates as escapes. A backslash in the text is doubled. */
const ESCAPES = /\\\\|\\ud[89a-f]../g;

export function toQuery(input: object): string {
  const query = new URLSearchParams();
  for (const [name, given] of Object.entries(input)) {
    for (const value of [given as unknown].flat()) {
      if (value === undefined) continue;
      // A null id would mean "all", and an object would become "[object Object]".
      const text = value instanceof Date ? value.toJSON() : value;
      if (text === null && name === "cursor") continue;
      if (typeof text !== "string" && typeof text !== "number" && typeof text !== "boolean") {
        throw invalid(`\`${name}\` must be a string, a number, a boolean or a valid Date`);
      }
      refuseSurrogates(text, name);
      query.append(name, String(text));
    }
  }
  const text = query.toString();
  return text && `?${text}`;
}

export function toJson(input: object): Buffer {
  let json;
  try {
    json = stringify(input);
  } catch (cause) {
    throw invalid(`the input cannot be written as JSON: ${messageOf(cause)}`);
  }
  if (!json.includes("\\ud")) return Buffer.from(json);
  refuseSurrogates(JSON.parse(json), "");
  return Buffer.from(json.replace(ESCAPES, (found) => (found.length > 2 ? "\ufffd" : found)));
}

function refuseSurrogates(value: unknown, field: string): void {
  if (typeof value === "string" && !value.isWellFormed()) {
    throw invalid(`\`${field}\` has a lone surrogate, which is not Unicode text`);
  }
  if (typeof value !== "object" || value === null) return;
  for (const [key, inner] of Object.entries(value)) {
    if (!TEXT_FIELDS.test(key)) refuseSurrogates(inner, Array.isArray(value) ? field : key);
  }
}
