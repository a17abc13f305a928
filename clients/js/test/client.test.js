import assert from "node:assert/strict";
import { createReadStream, createWriteStream, readFileSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { test } from "node:test";
import { inspect } from "node:util";
import { Remanent, RemanentError } from "remanent";
import { newFolder, newStore, startServer } from "./support/processes.js";
import { all, ids, range } from "./support/records.js";

const server = await startServer();
const client = new Remanent(server.options);

test("it has a method for each route of the server's own document", async () => {
  const served = await (await fetch(`${server.options.url}/openapi.json`)).json();
  const operations = Object.values(served.paths).flatMap(Object.values);
  const camel = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
  const forOthers = ["chat_completions", "list_models", "get_metrics"];
  for (const { operationId: id } of operations) {
    assert.equal(camel(id) in client, !forOthers.includes(id), id);
  }
  assert.ok(operations.length > 50);
});

test("a message is added, recalled, read for facts and forgotten", async () => {
  const [user, time] = ["a&b=c +%/?#\0é😀", new Date("2024-03-01T09:30:00Z")];
  const added = await client.addMessages({ messages: [{ user, time, text: "I live in Zwolle." }] });
  const { hits } = await client.recall({ user, query: "Zwolle", kinds: ["message"] });
  assert.deepEqual(ids(hits), added.ids);

  const history = (filter) => client.getHistory({ user, conversation: "default", ...filter });
  assert.equal((await history({ roles: ["system", "user"], after: new Date(0) })).items.length, 1);
  assert.equal((await history({ before: time })).items.length, 0);

  await client.settle({ user });
  assert.match((await client.listFacts({ user })).items[0].text, /Zwolle/);
  await client.forget({ user, all: true });
  assert.deepEqual(await all(client.listMessages({ user })), []);
});

test("an integer that a number would round is a BigInt, and nothing else changes", async () => {
  const [user, long] = ["long", 2n ** 100n + 1n];
  const metadata = { long, id: -(2n ** 60n) - 1n, large: 1.5e20, text: `":${long},\\"` };
  await client.addMessages({ messages: [{ user, text: "Hi", parts: [long, 0.1], metadata }] });
  const [message] = await all(client.listMessages({ user }));
  assert.deepEqual([message.parts, message.metadata], [[long, 0.1], metadata]);
});

test("a list is one page when awaited, and every item when iterated", async () => {
  const messages = range(7).map((n) => ({ user: "pages", id: `m${n}`, text: `Note ${n}` }));
  await client.addMessages({ messages });
  const { items, next: cursor } = await client.listMessages({ user: "pages", limit: 3 });
  assert.deepEqual(ids(items), ["m0", "m1", "m2"]);
  const rest = await all(client.listMessages({ user: "pages", limit: 3, cursor }));
  assert.deepEqual(ids(rest), ["m3", "m4", "m5", "m6"]);
  await assert.rejects(all(client.listMessages({ user: "" })), { code: "invalid_input" });
});

test("errors carry the server's code, and nothing shows the key", async () => {
  const error = await client.getConversation({ id: "none" }).catch((error) => error);
  assert.ok(error instanceof RemanentError && error instanceof Error);
  assert.deepEqual([error.code, error.status], ["not_found", 404]);

  const stranger = new Remanent({ url: server.options.url });
  await assert.rejects(stranger.listUsers(), { code: "unauthorized", status: 401 });
  const apiKey = await server.createKey("--user", "ana");
  const ana = new Remanent({ url: `${server.options.url}/v1/`, apiKey });
  assert.equal((await ana.getAccess()).user, "ana");
  await assert.rejects(ana.recall({ user: "ben", query: "key" }), { code: "forbidden" });
  assert.ok(!inspect(ana, { depth: null, showHidden: true }).includes(apiKey));
});

test("what could pass for another id, or for none, is refused", async () => {
  for (const call of [
    () => client.addMessages({ messages: [{ user: "ana\ud800", text: "Hello" }] }),
    () => client.listMessages({ user: "ana\ud800" }),
    () => client.deleteMessages({ user: "ana", conversation: "c", ids: ["\udc00"] }),
    () => client.exportMemory({ user: null }),
    () => client.listMessages({ user: { id: 7 } }),
    () => client.recall("a question"),
  ]) {
    await assert.rejects(call, { code: "invalid_input", status: undefined });
  }
});

test("a lone surrogate in text becomes U+FFFD, and its neighbours stay", async () => {
  const text = "cut \ud83d, whole 😀, spelt \\ud83d, both \\\ud83d";
  await client.addMessages({ messages: [{ user: "cut", text }] });
  assert.equal((await client.listMessages({ user: "cut" })).items[0].text, text.toWellFormed());
});

test("an export streams to a file, and from there into another store", async () => {
  const messages = range(100).map((n) => ({
    user: "mover",
    role: "tool",
    text: `Note ${n}`,
    metadata: { padding: "é".repeat(999) },
  }));
  await client.addMessages({ messages });
  const file = join(newFolder(), "export.jsonl");
  await pipeline(await client.exportMemory({ user: "mover" }), createWriteStream(file));

  const other = new Remanent({ connection: newStore(), model: "none" });
  assert.equal((await other.importMemory(createReadStream(file))).added, 100);
  assert.equal((await other.importMemory(readFileSync(file))).added, 0);
  assert.equal((await other.importMemory(await client.exportMemory({ user: "mover" }))).added, 0);
  const read = (from) => all(from.listMessages({ user: "mover" }));
  assert.deepEqual(await read(other), await read(client));
  await other.close();
});

test("an import reports its own source's failure, and the server's refusal", async () => {
  const missing = createReadStream(join(newFolder(), "missing"));
  await assert.rejects(client.importMemory(missing), { code: "ENOENT" });

  const reader = new Remanent({ ...server.options, apiKey: await server.createKey("--read-only") });
  async function* endless() {
    for (;;) yield '{"user": "ana", "text": "Again"}\n'.repeat(1000);
  }
  await assert.rejects(reader.importMemory(endless()), { code: "forbidden" });
});

test("a watch goes on across a restart, with what happened meanwhile", async () => {
  const watch = await client.watchFiles({ path: "/plans" });
  const events = watch[Symbol.asyncIterator]();
  await client.writeFile({ path: "/plans/été.md", content: "Lyon" });
  assert.equal((await events.next()).value.path, "/plans/été.md");
  const { cursor } = watch;

  await server.restart(async () => {
    const direct = new Remanent({ connection: server.store, model: "none" });
    await direct.writeFile({ path: "/other.md", content: "" });
    await direct.deleteFile({ path: "/plans/été.md" });
    await direct.close();
  });
  const deleted = { event: "deleted", path: "/plans/été.md" };
  assert.deepEqual((await events.next()).value, deleted);
  const waiting = events.next();
  watch.close();
  assert.equal((await waiting).done, true);

  for await (const event of await client.watchFiles({ path: "/plans", cursor })) {
    assert.deepEqual(event, deleted);
    break;
  }
});

test("a watch ends with its signal or its client, and a bad one does not open", async () => {
  const controller = new AbortController();
  const aborted = all(await client.watchFiles({}, { signal: controller.signal }));
  controller.abort(new Error("enough"));
  await assert.rejects(aborted, /enough/);

  const closed = all(await client.watchFiles());
  await client.close();
  assert.deepEqual(await closed, []);
  await assert.rejects(client.watchFiles({ cursor: "nonsense" }), { code: "invalid_input" });
});
