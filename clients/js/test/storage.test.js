// Behaviour that the comparison with libSQL does not cover.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as core from "@voltagent/core";
import { Remanent } from "remanent";
import { RemanentStorage } from "remanent/voltagent";
import { newFolder, newStore, startServer } from "./support/processes.js";
import { delay, startProxy } from "./support/proxy.js";
import { conversation, ids, message, range, workflowState } from "./support/records.js";

const server = await startServer();
const storage = new RemanentStorage(server.options);
const create = async (id, user) => (await storage.createConversation(conversation(id, user))).id;

test("errors are core's own, and one of rival creations wins", async () => {
  const rivals = range(8).map(() => new RemanentStorage(server.options));
  const made = await Promise.allSettled(
    rivals.map((it) => it.createConversation(conversation("c"))),
  );
  const lost = made.filter(({ reason }) => reason instanceof core.ConversationAlreadyExistsError);
  assert.equal(lost.length, 7);

  await assert.rejects(storage.deleteConversation("none"), core.ConversationNotFoundError);
  const stranger = new RemanentStorage({ url: server.options.url });
  const error = await stranger.getConversation("c").catch((error) => error);
  assert.ok(error instanceof core.StorageError);
  assert.deepEqual([error.details.code, error.cause.status], ["unauthorized", 401]);
});

test("a lenient adapter takes messages for a conversation that was never created", async () => {
  await new RemanentStorage({ ...server.options, lenient: true }).addMessage(
    message("m"),
    "ana",
    "loose",
  );
  assert.deepEqual(ids(await storage.getMessages("ana", "loose")), ["m"]);
  assert.equal(await storage.getConversation("loose"), null);
});

test("a missing id finds nothing, and never everyone's", async () => {
  await create("owned");
  await storage.setWorkflowState("w", workflowState("w", { status: "suspended", metadata: {} }));
  assert.deepEqual(await storage.getConversationsByUserId(""), []);
  assert.deepEqual(await storage.getConversationsByUserId(undefined), []);
  assert.deepEqual(await storage.getConversations(""), []);
  assert.deepEqual(await storage.getMessages("", "owned"), []);
  assert.deepEqual(await storage.getSuspendedWorkflowStates(""), []);
  assert.deepEqual(await storage.queryWorkflowRuns({ metadata: { tenant: undefined } }), []);
  await assert.rejects(storage.clearMessages(undefined), core.StorageError);
});

test("a conversation changes its owner, and working memory may be empty", async () => {
  const conversationId = await create("given", "giver");
  await storage.updateConversation(conversationId, { userId: "taker" });
  assert.deepEqual(await storage.getConversationsByUserId("giver"), []);
  assert.deepEqual(ids(await storage.getConversationsByUserId("taker")), [conversationId]);
  await storage.setWorkingMemory({ scope: "conversation", conversationId, content: "" });
  assert.equal(await storage.getWorkingMemory({ scope: "conversation", conversationId }), "");
});

test("odd messages are kept", async () => {
  const id = await create("odd\0");
  const hostile = JSON.parse('{"__proto__": {"isAdmin": true}, "nul": "\\u0000"}');
  const cycle = { big: 10n, when: new Date(0) };
  cycle.self = cycle;
  const given = [
    { id: "empty", role: "user", parts: [] },
    message("blank", "", "system"),
    { ...message("hostile"), parts: [{ type: "data-x", data: hostile }], metadata: hostile },
  ];
  const changed = [{ ...message("cut", "😀".slice(0, 1)), metadata: { cycle, createdAt: 1 } }];
  await storage.addMessages([...given, ...changed, message(""), message("")], "ana", id);

  const found = await storage.getMessages("ana", id);
  const { createdAt } = found[0].metadata;
  const asRead = (it) => ({ ...it, metadata: { ...it.metadata, createdAt } });
  assert.deepEqual(found.slice(0, 3), given.map(asRead));
  const json = { big: "10", when: "1970-01-01T00:00:00.000Z", self: "[Circular]" };
  assert.deepEqual(found[3], asRead({ ...message("cut", "\ufffd"), metadata: { cycle: json } }));
  assert.equal(found.length, 6);
});

test("a message from another client has its text as a part", async () => {
  const written = { user: "ana", conversation: "plain", id: "m", text: "m" };
  await new Remanent(server.options).addMessages({ messages: [written] });
  assert.deepEqual((await storage.getMessages("ana", "plain"))[0].parts, message("m").parts);
});

test("`before` and `after` are exclusive to the millisecond", async () => {
  const times = ["00.000999", "00.001", "00.001999", "00.002"];
  const messages = times.map((id) => {
    return {
      user: "ana",
      conversation: "timed",
      id,
      text: id,
      time: `2024-03-01T01:00:${id}+01:00`,
    };
  });
  await new Remanent(server.options).addMessages({ messages });
  const read = async (options) => ids(await storage.getMessages("ana", "timed", options));
  const middle = new Date("2024-03-01T00:00:00.001Z");
  assert.deepEqual(await read({ before: middle }), ["00.000999"]);
  assert.deepEqual(await read({ after: middle }), ["00.002"]);
  assert.deepEqual(await read({ after: new Date(-8e15), before: new Date(8e15) }), times);
});

test("paging with `before` loses none of the messages that share a time", async () => {
  const [id, sent] = [await create("paged"), range(23).map((n) => message(`m${n}`))];
  for (const batch of [sent.slice(0, 9), sent.slice(9, 10), sent.slice(10)]) {
    await storage.addMessages(batch, "ana", id);
  }
  const seen = [];
  for (let before, page; (page = await storage.getMessages("ana", id, { limit: 4, before }))[0];) {
    seen.unshift(...page);
    before = page[0].metadata.createdAt;
  }
  assert.deepEqual(ids(seen), ids(sent));
});

test("unawaited writes take effect in order, as they were when made", async (t) => {
  const [id, proxy] = [await create("stream", "streamer"), await startProxy(t, server.options)];
  const slowed = new RemanentStorage(proxy.options);
  proxy.faults.push(delay(200), delay(100));
  const reply = message("reply", "", "assistant");
  void slowed.addMessage(message("cleared"), "streamer", id);
  void slowed.clearMessages("streamer");
  for (const word of ["High ", "tide ", "is ", "at ", "six."]) {
    reply.parts[0].text += word;
    void slowed.addMessage(reply, "streamer", id);
  }
  reply.parts[0].text = "changed afterwards";
  const found = await slowed.getMessages("streamer", id);
  assert.deepEqual(
    found.map(({ parts }) => parts[0].text),
    ["High tide is at six."],
  );
});

test("a reply waits for its turn's input", async () => {
  const [id, context] = [await create("race"), { operationId: "op", input: "Hello" }];
  const save = (it) =>
    storage.addMessage({ ...it, metadata: { operationId: "op" } }, "ana", id, context);
  const reply = save(message("reply", "Hi", "assistant"));
  await storage.getConversation(id);
  await Promise.all([reply, save(message("input", "Hello"))]);
  assert.deepEqual(ids(await storage.getMessages("ana", id)), ["input", "reply"]);
});

test("`close` waits for writes that are still queued", async () => {
  const own = new RemanentStorage({ connection: newStore(), model: "none" });
  void own.createConversation(conversation("c"));
  let done = 0;
  range(5).forEach((n) => own.addMessage(message(`m${n}`), "ana", "c").then(() => done++));
  await own.close();
  assert.equal(done, 5);
});

test("workflow data keeps its Dates and its unknown fields, and `undefined` clears", async () => {
  const when = new Date("2024-03-01T09:30:00.123Z");
  const state = workflowState("rich", {
    input: { when, count: 10n ** 30n, seats: new Map([["ana", new Set([when])]]), none: null },
    output: [{ "$js1.date": "not one" }, JSON.parse('{"__proto__": 1}'), when.toISOString()],
    context: [
      ["trip", when],
      [Symbol.for("shared"), 1],
    ],
    suspension: { suspendedAt: when, stepIndex: 1 },
    cancellation: { cancelledAt: when },
    metadata: { resumedAt: when, route: { from: "Leith", to: "Oban" } },
    userId: "ana",
    replayFromStepId: "book",
    later: "field",
  });
  await storage.setWorkflowState("rich", { ...state, context: [...state.context, [Symbol(), 2]] });
  assert.deepEqual(await storage.getWorkflowState("rich"), state);
  const query = async (metadata) => ids(await storage.queryWorkflowRuns({ metadata }));
  assert.deepEqual(await query({ resumedAt: when, route: { to: "Oban", from: "Leith" } }), [
    "rich",
  ]);
  assert.deepEqual(await query({ route: { to: "Oban" } }), []);

  const cleared = { suspension: undefined, metadata: undefined, userId: undefined };
  await storage.updateWorkflowState("rich", cleared);
  const updated = await storage.getWorkflowState("rich");
  assert.ok(updated.updatedAt > when && Object.keys(cleared).every((key) => !(key in updated)));
  assert.deepEqual(updated.input, state.input);
});

test("there is no cap on messages", async () => {
  const [id, sent] = [await create("long", "talker"), range(10_050).map((n) => `m${n}`)];
  await storage.addMessages(
    sent.map((id) => ({ id, role: "assistant", parts: [] })),
    "talker",
    id,
  );
  assert.deepEqual(ids(await storage.getMessages("talker", id)), sent);
});

test("work is split and paged to fit a server's limits", async () => {
  const config = join(newFolder(), "small.toml");
  writeFileSync(
    config,
    "[limits]\npage_size = 3\nmessages_per_request = 4\nrequest_bytes = 200_000",
  );
  const small = new RemanentStorage({ connection: newStore(), model: "none", config });
  const names = range(11).map((n) => `n${n}`);
  for (const id of names) {
    await small.createConversation(conversation(id));
    await small.setWorkflowState(id, workflowState(id));
  }
  const page = { orderDirection: "ASC", offset: 2, limit: 7 };
  assert.deepEqual(ids(await small.queryConversations(page)), names.slice(2, 9));
  assert.equal((await small.queryWorkflowRuns({})).length, 11);

  const file = (bytes) => (id) => ({
    id,
    role: "user",
    parts: [{ type: "file", url: "x".repeat(bytes) }],
  });
  await small.addMessages(names.map(file(1)), "ana", "n0");
  await small.addMessages(names.map(file(150_000)), "ana", "n1");
  for (const id of ["n0", "n1"]) assert.deepEqual(ids(await small.getMessages("ana", id)), names);
  await assert.rejects(small.addMessage(file(9e6)("huge"), "ana", "n0"), /request_bytes/);
  await small.close();
});
