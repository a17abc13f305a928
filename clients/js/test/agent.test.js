// An agent swallows storage errors, so these tests read what was stored.

import assert from "node:assert/strict";
import { test } from "node:test";
import { StorageError } from "@voltagent/core";
import { Remanent } from "remanent";
import { RemanentStorage, RemanentVectors } from "remanent/voltagent";
import {
  NEEDS_REDIS,
  newFolder,
  newStore,
  runProgram,
  startRedis,
  startServer,
} from "./support/processes.js";
import { ids } from "./support/records.js";

const textOf = ({ parts }) => parts.flatMap((part) => part.text ?? []).join("");

async function holdConversation(options, restart) {
  const { status, executionId } = await runProgram("agent", { options, phase: "before" });
  assert.equal(status, "suspended");
  await restart();

  const [storage, vectors] = [new RemanentStorage(options), new RemanentVectors(options)];
  const messages = await storage.getMessages("ana", "trip");
  assert.deepEqual(
    messages.map((it) => `${it.role}: ${textOf(it)}`),
    [
      ["I get terribly seasick on boats.", "Noted."],
      ["When is high tide in Leith?", "At 18:04."],
      ["I am bringing my bicycle.", "Noted."],
      ["Book a hotel.", "Noted."],
      ["Make it two nights.", "Noted."],
      ["Add breakfast.", "Noted."],
    ].flatMap(([said, reply]) => [`user: ${said}`, `assistant: ${reply}`]),
  );
  const output = { port: "Leith", high: "18:04" };
  const used = messages[3].parts.find((part) => part.type === "tool-tides");
  assert.deepEqual([used.state, used.output.value ?? used.output], ["output-available", output]);
  const steps = await storage.getConversationSteps("ana", "trip");
  assert.deepEqual(steps.find((step) => step.id === "tides").result, output);
  assert.match((await storage.getConversation("trip")).metadata.workingMemory, /bicycle/);
  assert.equal(await vectors.count(), 12);
  const suspended = await storage.getSuspendedWorkflowStates("booking");
  assert.deepEqual(ids(suspended), [executionId]);
  assert.ok(suspended[0].suspension.suspendedAt instanceof Date);

  const later = await runProgram("agent", { options, phase: "after", executionId });
  const [same, other, bens] = later.prompts.map((prompt) => JSON.stringify(prompt));
  assert.match(same, /Add breakfast/, "the recent messages");
  assert.match(same, /Travels with a bicycle/, "working memory");
  assert.match(same, /terribly seasick/, "found by meaning");
  assert.doesNotMatch(same, /high tide in Leith/, "neither recent nor related");
  assert.match(other, /<memory>.*terribly seasick.*<\/memory>/, "recalled in a new conversation");
  assert.doesNotMatch(bens, /terribly/);

  const client = new Remanent(options);
  const { items } = await client.listMessages({ user: "ana", conversation: "new" });
  const shown = items.at(-1).exposed_to.map((it) => it.id);
  assert.ok(shown.includes(messages[0].id), "the reply records what was recalled for it");
  await client.close();

  const resumed = await storage.getWorkflowState(executionId);
  assert.deepEqual([resumed.status, "suspension" in resumed], ["completed", false]);
  const day = new Date("2031-05-04");
  assert.deepEqual(resumed.output, { day, price: 40, by: "Femke", year: 2031 });
  assert.equal((await storage.getMessages("ana", "trip")).length, 14);
  await Promise.all([storage.close(), vectors.close()]);
}

test("an agent and a workflow go on across a restart, through a server on SQLite", async () => {
  const { options, restart } = await startServer({ model: "all-MiniLM-L6-v2" });
  await holdConversation(options, restart);
});

test(
  "an agent and a workflow go on across a restart, by `connection` on Redis",
  NEEDS_REDIS,
  async () => {
    const { connection, restart } = await startRedis("secret");
    await holdConversation({ connection, keyPrefix: "voltagent" }, restart);
  },
);

test("a Redis that loses writes stops a program at its start", NEEDS_REDIS, async () => {
  const { connection, url } = await startRedis("secret", "no");
  const program = runProgram("agent", { options: { connection }, phase: "before" });
  await assert.rejects(program, { stdout: "", stderr: /set appendonly yes.*durability=relaxed/ });

  const wrong = { connection: { ...connection, password: "hunter2" } };
  const isRefusal = (error) => error instanceof StorageError && /password/.test(error.message);
  assert.throws(() => new RemanentStorage(wrong), isRefusal);

  for (const options of [
    { connection: { ...connection, durability: "relaxed" }, keyPrefix: "a" },
    { connection: `${url}?durability=relaxed`, keyPrefix: "b" },
    { connection, keyPrefix: "a" },
  ]) {
    const storage = new RemanentStorage({ ...options, model: "none" });
    assert.equal(await storage.countConversations({}), 0);
    await storage.close();
  }
});

test("so does a file that cannot be a store, or a missing binary", () => {
  assert.throws(() => new RemanentStorage({ connection: newFolder() }), /is a folder/);
  const binary = `${newFolder()}/missing`;
  assert.throws(() => new RemanentStorage({ connection: newStore(), binary }), /does not exist/);
});

test("so does a binary that cannot be run", () => {
  const options = { connection: newStore(), binary: newFolder() };
  assert.throws(() => new RemanentStorage(options), { code: "STORAGE_ERROR", message: /EACCES/ });
});

test("a Redis that is not up yet does not stop a program", NEEDS_REDIS, async () => {
  const { connection, restart } = await startRedis("secret");
  let storage;
  await restart(() => (storage = new RemanentStorage({ connection, model: "none" })));
  assert.equal(await storage.countConversations({}), 0);
  await storage.close();
});
