import assert from "node:assert/strict";
import { test } from "node:test";
import { Remanent } from "remanent";
import { startServer } from "./support/processes.js";
import { hang, loseReply, refuse, startProxy } from "./support/proxy.js";
import { all } from "./support/records.js";

const server = await startServer();

async function faulty(t, faults, options) {
  const proxy = await startProxy(t, server.options);
  proxy.faults.push(...faults);
  return { client: new Remanent({ ...proxy.options, ...options }), requests: proxy.requests };
}

test("any call is sent again when the server is busy, up to `retries`", async (t) => {
  const busy = refuse(429, "busy");
  const { client, requests } = await faulty(t, [busy, busy, busy], { retries: 1 });
  const append = () => client.appendFile({ path: "/busy", content: "x" });
  await assert.rejects(append(), { code: "busy" });
  await append();
  assert.equal(requests.length, 4);
  assert.equal((await client.readFile({ path: "/busy" })).content, "x");
});

test("a message whose reply was lost is stored once, yet a real repeat is kept", async (t) => {
  const { client, requests } = await faulty(t, [loseReply]);
  const add = () => client.addMessages({ messages: [{ user: "ana", text: "Hello" }] });
  await add();
  assert.equal(requests.length, 2);
  assert.equal((await client.listMessages({ user: "ana" })).items.length, 1);
  await add();
  assert.equal((await client.listMessages({ user: "ana" })).items.length, 2);
});

test("another write that may have been applied is not sent again, but a read is", async (t) => {
  const away = refuse(503, "unavailable");
  const { client } = await faulty(t, [loseReply, away, loseReply, away]);
  const append = () => client.appendFile({ path: "/lost", content: "x" });
  await assert.rejects(append(), { code: "connection" });
  await assert.rejects(append(), { code: "unavailable" });
  assert.equal((await client.readFile({ path: "/lost" })).content, "x");
});

test("a write waits for a server that is restarting", async () => {
  const client = new Remanent({ ...server.options, retries: 20 });
  let appended;
  await server.restart(() => void (appended = client.appendFile({ path: "/up", content: "x" })));
  await appended;
  assert.equal((await client.readFile({ path: "/up" })).content, "x");
});

test("a stream that was partly sent is not sent again", async (t) => {
  const { client, requests } = await faulty(t, [refuse(429, "busy")]);
  async function* lines() {
    yield '{"user": "ben", "text": "Hello"}\n';
  }
  await assert.rejects(client.importMemory(lines()), { code: "busy" });
  assert.equal(requests.length, 1);
});

test("a call ends at its timeout or its signal", async (t) => {
  const { client } = await faulty(t, [hang, hang], { timeout: 50 });
  await assert.rejects(client.getHealth(), { code: "timeout", message: /50 ms/ });
  const patient = (signal) => client.getHealth({ timeout: Infinity, signal });
  await assert.rejects(patient(AbortSignal.timeout(100)), { name: "TimeoutError" });
  await assert.rejects(patient(AbortSignal.abort()), { name: "AbortError" });
});

test("another program's reply is not taken for Remanent's", async (t) => {
  const page = (status) => (response) => response.writeHead(status).end("<h1>Sign in</h1>");
  const { client } = await faulty(t, [page(200), page(404), page(200), page(502)]);
  await assert.rejects(client.getHealth(), { code: "bad_reply", status: 200 });
  await assert.rejects(client.getConversation({ id: "c" }), { code: "bad_reply", status: 404 });
  await assert.rejects(client.exportMemory(), { code: "bad_reply" });
  assert.deepEqual(await client.getHealth(), { status: "ok" });
});

test("an export that is cut off or aborted fails", async (t) => {
  const begin = (then) => (response) => {
    response.writeHead(200, { "content-type": "application/x-ndjson" });
    response.write("{}\n", () => then(response));
  };
  const { client } = await faulty(t, [begin((it) => it.destroy()), begin(hang)]);
  await assert.rejects(all(await client.exportMemory()), { code: "connection" });

  const controller = new AbortController();
  const stream = await client.exportMemory({}, { signal: controller.signal });
  stream.once("data", () => controller.abort(new Error("enough")));
  await assert.rejects(all(stream), /enough/);
});
