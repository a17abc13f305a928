// JSON in which an integer that a number would round is a BigInt. Node 20 cannot read or write a
// number's digits directly, so each passes through a string that starts with a random mark.

import { randomUUID } from "node:crypto";

const MARK = randomUUID();
const MARKED = new RegExp(`"${MARK}(-?\\d+)"`, "g");
const MAY_HAVE_LONG_INTEGER = /[:,[]-?\d{16}/;
const ESCAPE_QUOTE_OR_NUMBER = /\\.|"|-?\d[\d.eE+-]*/g;

export function stringify(value: object): string {
  try {
    return JSON.stringify(value);
  } catch {
    // It has a BigInt, or else this fails again. A replacer takes twice as long.
    const mark = (_: string, item: unknown) =>
      typeof item === "bigint" ? MARK + item.toString() : item;
    return JSON.stringify(value, mark).replace(MARKED, "$1");
  }
}

export function parse(json: string): unknown {
  if (!MAY_HAVE_LONG_INTEGER.test(json)) return JSON.parse(json);
  let isInString = false;
  const marked = json.replace(ESCAPE_QUOTE_OR_NUMBER, (token) => {
    if (token === '"') isInString = !isInString;
    const isRounded = !isInString && /^-?\d{16,}$/.test(token) && String(Number(token)) !== token;
    return isRounded ? `"${MARK}${token}"` : token;
  });
  return JSON.parse(marked, (_, item: unknown) =>
    typeof item === "string" && item.startsWith(MARK) ? BigInt(item.slice(MARK.length)) : item,
  );
}
