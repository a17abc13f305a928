// The vectors, the embedding and the retriever, with the real model.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { inspect } from "node:util";
import { EmbeddingError, Memory, VectorError } from "@voltagent/core";
import { Remanent } from "remanent";
import * as adapters from "remanent/voltagent";
import { newStore } from "./support/processes.js";
import { conversation, ids, message, range } from "./support/records.js";

const options = { connection: newStore() };
const client = new Remanent(options);
const storage = new adapters.RemanentStorage(options);
const vector = new adapters.RemanentVectors(options);
const embedding = new adapters.RemanentEmbedding(options);
const retriever = new adapters.RemanentRetriever(options);
const memory = new Memory({ storage, vector, embedding });
after(() => Promise.all([client, storage, vector, embedding, retriever].map((it) => it.close())));

async function say(user, text) {
  const { id } = await memory.createConversation(conversation(`${user} ${text}`, user));
  await memory.addMessage(message("m", text), user, id);
}

test("the embedding learns its model, and keeps the order of a long batch", async () => {
  assert.equal(embedding.getDimensions(), undefined);
  const vectors = await embedding.embedBatch(range(105).map((n) => `${n}`));
  assert.deepEqual([vectors.length, embedding.getDimensions()], [105, 384]);
  assert.match(embedding.getModelName(), /all-MiniLM-L6-v2/);
  const alone = await embedding.embed("103");
  const cosines = vectors.map((it) => it.reduce((sum, value, n) => sum + value * alone[n], 0));
  assert.equal(cosines.indexOf(Math.max(...cosines)), 103);
  assert.deepEqual(await embedding.embedBatch([]), []);

  const off = new adapters.RemanentEmbedding({ connection: newStore(), model: "none" });
  await assert.rejects(off.embed("Hello"), EmbeddingError);
  await off.close();
});

test("a collection has one dimension until it is cleared, and cuts no search short", async () => {
  const own = new adapters.RemanentVectors({ ...options, collection: "own" });
  await own.store("a", new Float32Array([1, 0, 0]));
  const error = await own.store("b", [1, 0]).catch((error) => error);
  assert.ok(error instanceof VectorError);
  assert.equal(error.message, "Vector dimension mismatch. Expected 3, got 2");
  assert.deepEqual(ids(await own.search([0, 0, 0], { limit: Infinity })), ["a"]);

  await own.clear();
  await own.storeBatch(range(1001).map((n) => ({ id: `v${n}`, vector: [1, n] })));
  await assert.rejects(own.search([1, 0], { limit: 2000 }), /page_size/);
  await own.close();
});

test("a vector that is too long, or whose numbers are too large, is refused", async () => {
  const small = { ...options, collection: "small", maxVectorDimensions: 2 };
  const own = new adapters.RemanentVectors(small);
  const error = await own.store("a", [1, 0, 0]).catch((error) => error);
  assert.ok(error instanceof VectorError);
  assert.equal(error.message, "Vector dimensions (3) exceed maximum (2)");
  await assert.rejects(own.store("a", [1e39, 1]), {
    message: "`items[0].vector[0]`: number out of range",
  });
  await own.store("a", [3e38, 1]);
  await assert.rejects(own.search([1, -1e39]), { message: "`vector[1]`: number out of range" });
  assert.equal((await own.search([3e38, 1]))[0].score, 1);
  await own.close();
});

test("the retriever recalls for the operation's user alone", async () => {
  await Promise.all([say("ana", "Pip is my parrot."), say("ben", "Pip is my accountant.")]);
  const ask = (userId) => retriever.retrieve("Who is Pip?", { userId });
  const [ana, ben, ...others] = await Promise.all(["ana", "ben", "cy", "", undefined].map(ask));
  assert.ok(ana.includes("parrot") && !ana.includes("accountant"), ana);
  assert.ok(ben.includes("accountant") && !ben.includes("parrot"), ben);
  assert.deepEqual(others, ["", "", ""]);

  const asTool = await retriever.tool.execute({ query: "Pip", userId: "ben" }, { userId: "ana" });
  assert.ok(asTool.includes("parrot") && !asTool.includes("accountant"), asTool);
  assert.ok(!inspect(retriever, { depth: 3 }).includes(options.connection));
});

test("the retriever asks the last question, of any length, and does not find it", async () => {
  await say("dee", "My locker at the pool is number 417.");
  const startTime = new Date(Date.now() + 1);
  await say("dee", "Which locker is mine?");
  const content = [{ type: "text", text: "Which locker is mine?" }];
  const input = [
    { role: "user", content: "Hello" },
    { role: "user", content },
  ];
  const context = await retriever.retrieve(input, { userId: "dee", startTime });
  assert.ok(context.includes("417") && !context.includes("Which locker"), context);
  const long = `Which locker at the pool is mine?${" ".repeat(70_000)}Thanks`;
  assert.match(await retriever.retrieve(long, { userId: "dee" }), /417/);
});

test("forgetting a user erases their vectors too", async () => {
  await say("eve", "I keep bees.");
  const search = () => memory.searchSimilar("bees", { filter: { userId: "eve" } });
  assert.equal((await search()).length, 1);
  await client.forget({ user: "eve", all: true });
  assert.deepEqual(await search(), []);
  assert.equal(await retriever.retrieve("Do I keep bees?", { userId: "eve" }), "");
});
