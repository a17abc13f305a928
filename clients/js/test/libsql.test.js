import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { LibSQLVectorAdapter } from "@voltagent/libsql";
import { RemanentStorage, RemanentVectors } from "remanent/voltagent";
import { NEEDS_REDIS, newStore, run, startRedis, startServer } from "./support/processes.js";
import { argumentMakers, ReferenceAdapter } from "./support/random-calls.js";
import { conversation, seededRandom, message, range, workflowState } from "./support/records.js";

const SEED = Number(process.env.SEED ?? 1);
const [STORAGE_CALLS, VECTOR_CALLS] = [700, 200];
const logger = { debug() {}, warn() {}, error() {}, child: () => logger };

const outcome = (call) =>
  call.then(
    (value) => ({ value }),
    ({ name, code, message }) => ({ name, code, message }),
  );

/**
 * The two adapters' timestamps differ, so each is replaced by the index of the call that made it.
 */
function comparable(result, marks) {
  const json = JSON.stringify(result, function (key, value) {
    // libSQL gives null for a missing id, and strings for these two Dates.
    if (value === null && ["userId", "conversationId"].includes(key)) return undefined;
    if (!["createdAt", "updatedAt"].includes(key)) return value;
    const time = new Date(value);
    return [typeof this[key], time < marks[0] ? value : marks.findLastIndex((mark) => mark < time)];
  });
  return JSON.parse(json);
}

async function compareStorage(options, seed) {
  const [ours, reference] = [
    new RemanentStorage(options),
    new ReferenceAdapter({ url: `file:${newStore()}`, logger }),
  ];
  const [marks, { pick }] = [[new Date()], seededRandom(seed)];
  const makers = argumentMakers(seed + 1000, marks, reference);
  const methods = Object.keys(makers);
  const weighted = [...methods, ...methods.filter((name) => !/^(delete|clear)/.test(name))];
  weighted.push(...range(3).flatMap(() => ["addMessages", "getMessages", "createConversation"]));

  const answered = new Set();
  for (const turn of range(STORAGE_CALLS)) {
    const method = pick(weighted);
    const given = await makers[method]();
    await sleep(2);
    const [found, expected] = await Promise.all(
      [ours, reference].map((it) => outcome(it[method](...given))),
    );
    const call = `seed ${seed}, call ${turn}: ${method} ${JSON.stringify(given)}`;
    assert.deepEqual(
      { call, ...comparable(found, marks) },
      { call, ...comparable(expected, marks) },
    );
    if ("value" in found && found.value !== null && found.value?.length !== 0) answered.add(method);
    await sleep(2);
    marks.push(new Date());
  }
  assert.equal(answered.size, 23, "each method gave a result that was not empty");
  await ours.close();
}

async function compareVectors(options, seed) {
  const ours = new RemanentVectors(options);
  const reference = new LibSQLVectorAdapter({ url: `file:${newStore()}`, logger, maxRetries: 1 });
  const { below, pick, partOf } = seededRandom(seed);
  const id = () => `v${below(15)}`;
  // These are exact in 32 bits, and in few digits.
  const vector = (length = 4) => range(length).map(() => (below(401) - 200) / 4);
  const labels = () => partOf({ userId: pick(["ana", "ben"]), rank: pick([1, "1", null]) });
  const item = () => ({
    id: id(),
    vector: vector(),
    ...partOf({ metadata: labels(), content: "Text" }),
  });
  const filter = () => pick([labels(), labels(), { userId: undefined }]);
  const makers = {
    store: () => [id(), vector(), pick([labels(), undefined])],
    storeBatch: () => [range(below(5)).map(item)],
    search: () => [vector(), partOf({ limit: below(5), threshold: 0.4, filter: filter() })],
    get: () => [id()],
    count: () => [],
    delete: () => [id()],
    deleteBatch: () => [range(below(3)).map(id)],
    clear: () => [],
  };
  const methods = Object.keys(makers);
  const weighted = ["clear", ...range(6).flatMap(() => ["search", ...methods.slice(0, -1)])];
  const rounded = (result) =>
    JSON.parse(JSON.stringify(result, (_, it) => (typeof it === "number" ? +it.toFixed(4) : it)));

  for (const turn of range(VECTOR_CALLS)) {
    const method = pick(weighted);
    const given = makers[method]();
    // libSQL's `storeBatch` leaves stale items in its cache.
    reference.vectorCache.clear();
    const [found, expected] = await Promise.all(
      [ours, reference].map((it) => outcome(it[method](...given))),
    );
    const call = `seed ${seed}, call ${turn}: ${method} ${JSON.stringify(given)}`;
    assert.deepEqual({ call, ...rounded(found) }, { call, ...rounded(expected) });
  }
  await ours.close();
}

test("random calls agree with libSQL through a server on SQLite", async () => {
  const { options } = await startServer();
  await compareStorage(options, SEED);
  await compareVectors(options, SEED);
});

test("random calls agree with libSQL by `connection` on Redis", NEEDS_REDIS, async () => {
  const options = { connection: (await startRedis("secret")).connection, model: "none" };
  await compareStorage(options, SEED + 1);
  await compareVectors(options, SEED + 1);
});

test("the example copies a libSQL database, with the messages' times", async () => {
  const [url, connection] = [`file:${newStore()}`, newStore()];
  const [old, scope] = [new ReferenceAdapter({ url, logger }), { scope: "user", userId: "ana" }];
  await old.createConversation(conversation("c"));
  await old.addMessages([message("m1"), message("m2", "Noted.", "assistant")], "ana", "c");
  await old.setWorkingMemory({ ...scope, content: "- Cycles" });
  const state = workflowState("w", { suspension: { suspendedAt: new Date(0), stepIndex: 1 } });
  await old.setWorkflowState("w", state);

  const example = fileURLToPath(new URL("../examples/from-libsql.mjs", import.meta.url));
  const env = { ...process.env, CONNECTION: connection };
  await run(process.execPath, [example, url], { env, timeout: 300_000 });
  const [ours, vectors] = [
    new RemanentStorage({ connection }),
    new RemanentVectors({ connection }),
  ];
  assert.deepEqual(await ours.getMessages("ana", "c"), await old.getMessages("ana", "c"));
  assert.equal(await ours.getWorkingMemory(scope), "- Cycles");
  assert.deepEqual(await ours.getWorkflowState("w"), state);
  assert.equal(await vectors.count(), 2);
  await Promise.all([ours.close(), vectors.close()]);
});
