// Converts application values to JSON. Each function copies its input, so that a queued write is
// not affected by later mutation.

export type Fields = Record<string, unknown>;

/**
 * The key prefix that tags a value which JSON cannot represent. The number is the format's version.
 */
const TAG = "$js1.";

/** Converts as the official adapters do: a Date becomes a string, and a cycle "[Circular]". */
export function plain<T>(value: T): T {
  return copy(value, false, new Set()) as T;
}

/** Like `plain`, but tags Dates, Maps, Sets, BigInts and registered symbols for `revived`. */
export function tagged(fields: Fields): Fields {
  return mapValues(fields, (value) => copy(value, true, new Set()));
}

export function revived(fields: Fields): Fields {
  return mapValues(fields, revive);
}

export function withoutAbsent<T extends object>(fields: T): T {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value != null)) as T;
}

/** `Object.fromEntries` makes `__proto__` an ordinary key, where an assignment would not. */
function mapValues(fields: object, map: (value: unknown) => unknown): Fields {
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, map(value)]));
}

function copy(value: unknown, withTags: boolean, parents: Set<unknown>): unknown {
  if (typeof value === "bigint") return withTags ? tag("bigint", String(value)) : String(value);
  if (typeof value === "symbol") {
    const name = Symbol.keyFor(value);
    return withTags && name !== undefined ? tag("symbol", name) : undefined;
  }
  if (typeof value === "function") return undefined;
  if (typeof value !== "object" || value === null) return value;
  if (parents.has(value)) return "[Circular]";

  parents.add(value);
  const copied = copyObject(value, withTags, (inner) => copy(inner, withTags, parents));
  parents.delete(value);
  return copied;
}

function copyObject(value: object, withTags: boolean, inner: (value: unknown) => unknown): unknown {
  if (withTags && value instanceof Date) return tag("date", value.toJSON());
  if (withTags && value instanceof Map) return tag("map", inner([...value]));
  if (withTags && value instanceof Set) return tag("set", inner([...value]));
  if ("toJSON" in value && typeof value.toJSON === "function") {
    const json: unknown = value.toJSON.call(value);
    if (json !== value) return inner(json);
  }
  if (Array.isArray(value)) return value.map(inner);
  const fields = mapValues(value, inner);
  // Escape data that looks like a tag, so that it round-trips.
  const looksTagged = withTags && Object.keys(fields).some((key) => key.startsWith(TAG));
  return looksTagged ? tag("object", fields) : fields;
}

function tag(kind: string, content: unknown): Fields {
  return { [TAG + kind]: content };
}

function revive(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(revive);
  const [[key, content] = [], other] = Object.entries(value as Fields);
  switch (other ? undefined : key) {
    case `${TAG}date`:
      return new Date((content as string | null) ?? NaN);
    case `${TAG}map`:
      return new Map(revive(content) as [unknown, unknown][]);
    case `${TAG}set`:
      return new Set(revive(content) as unknown[]);
    case `${TAG}bigint`:
      // `forget` may have redacted the digits.
      return /^-?\d+$/.test(content as string) ? BigInt(content as string) : content;
    case `${TAG}symbol`:
      return Symbol.for(content as string);
    case `${TAG}object`:
      return revived(content as Fields);
    default:
      return revived(value as Fields);
  }
}
