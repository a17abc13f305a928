// VoltAgent's records, with every field filled in.

export function message(id, text = id, role = "user") {
  return { id, role, parts: [{ type: "text", text }] };
}

export function conversation(id, userId = "ana", resourceId = "guide") {
  return { id, userId, resourceId, title: id, metadata: {} };
}

export function workflowState(id, fields) {
  const times = { createdAt: new Date(1e12), updatedAt: new Date(1e12) };
  return { id, workflowId: "trip", workflowName: "Trip", status: "running", ...times, ...fields };
}

export const ids = (records) => records.map((record) => record.id);
export const range = (length) => Array.from({ length }, (_, index) => index);

export async function all(items) {
  const found = [];
  for await (const item of items) found.push(item);
  return found;
}

/** A seeded random generator. */
export function seededRandom(seed) {
  const below = (count) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * count);
  };
  const pick = (choices) => choices[below(choices.length)];
  const some = (choices) => choices.filter(() => below(2) === 0);
  /** About half of an object's fields. */
  const partOf = (fields) => Object.fromEntries(some(Object.entries(fields)));
  return { below, pick, some, partOf };
}
