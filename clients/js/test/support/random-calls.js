// Generates random storage calls, with libSQL's adapter as the reference implementation.

import { setTimeout as sleep } from "node:timers/promises";
import { ConversationNotFoundError } from "@voltagent/core";
import { LibSQLMemoryAdapter } from "@voltagent/libsql";
import { seededRandom, range, workflowState } from "./records.js";

const USERS = ["ana", "ben", "a:b"];
const CONVERSATIONS = ["c1", "c2", "c/3", "四"];
const ROLES = ["user", "assistant", "system"];
const STATUSES = ["running", "suspended", "completed"];
const TEXTS = ["Hello", " padded ", "o'hara\"} | *", "海 😀\n"];
const VALUES = [7, 0.1, true, null, "text", [1, [2]], { nested: { deep: "x" } }];

/** libSQL's adapter, overridden only where Remanent differs on purpose. */
export class ReferenceAdapter extends LibSQLMemoryAdapter {
  /** libSQL does not preserve the order within a batch. */
  async addMessages(messages, userId, id) {
    await super.addMessages([], userId, id);
    for (const message of messages) await sleep(2).then(() => this.addMessage(message, userId, id));
  }

  /** libSQL clears every user's messages in the user's conversations. */
  async clearMessages(userId, id) {
    for (const each of id ? [id] : CONVERSATIONS) await super.clearMessages(userId, each);
  }

  /** libSQL ignores a missing conversation, and keeps the messages of a deleted one. */
  async deleteConversation(id) {
    if (!(await this.getConversation(id))) throw new ConversationNotFoundError(id);
    for (const userId of USERS) await super.clearMessages(userId, id);
    await super.deleteConversation(id);
  }

  /** libSQL returns the first `limit` steps instead of the last. */
  async getConversationSteps(userId, id, { limit, operationId }) {
    const steps = await super.getConversationSteps(userId, id, { operationId });
    return limit > 0 ? steps.slice(-limit) : steps;
  }
}

/** Returns an argument generator for each method. `marks` are times between earlier calls. */
export function argumentMakers(seed, marks, reference) {
  const { below, pick, some, partOf } = seededRandom(seed);
  let serial = 0;
  const [user, place, run] = [() => pick(USERS), () => pick(CONVERSATIONS), () => `w${below(5)}`];
  const data = () => partOf({ a: pick(VALUES), b: pick(VALUES.slice(0, 2)) });
  const limit = () => pick([0, -1, 1, 2, 3]);
  const day = () => new Date(Date.UTC(2024, 2, 1 + below(5)));
  // A message that another user replaces keeps its time, but not its place within its batch, which
  // libSQL leaves open too. So only ids that are written singly are shared.
  const ownId = (userId) => `${userId} ${below(6)}`;
  const anyId = (userId) => pick([ownId(userId), `shared ${below(2)}`]);
  const message = (id) => ({
    id,
    role: pick(ROLES),
    parts: some([
      { type: "text", text: pick(TEXTS) },
      { type: "tool-tides", toolCallId: "t", state: "output-available", output: pick(VALUES) },
    ]),
    ...partOf({ metadata: data() }),
  });
  const record = () => ({
    resourceId: pick(["r1", "r2"]),
    title: pick(TEXTS) + serial++,
    metadata: data(),
  });
  const listing = () => ({
    ...partOf({ userId: pick([...USERS, ""]), resourceId: pick(["r1", ""]) }),
    ...partOf({
      orderBy: pick(["created_at", "updated_at", "title"]),
      orderDirection: pick(["ASC", "DESC"]),
    }),
    // libSQL cannot take an offset without a limit.
    ...pick([{}, { limit: limit() }, { limit: 1 + below(3), offset: below(3) }]),
  });
  const scope = () => ({
    scope: pick(["user", "conversation"]),
    ...pick([
      { userId: user(), conversationId: place() },
      partOf({ userId: user(), conversationId: place() }),
    ]),
  });
  const step = (userId, conversationId, stepIndex) => ({
    // libSQL's step ids are global, and its steps with equal indexes have no order.
    id: `${userId} ${conversationId} ${stepIndex}`,
    ...{ userId, conversationId, stepIndex, agentId: "guide", operationId: pick(["o1", "o2"]) },
    ...{ type: "tool_result", role: "tool", createdAt: day().toISOString() },
    ...partOf({ content: pick(TEXTS), arguments: pick([null, data()]), result: [pick(VALUES)] }),
  });
  const fields = () => ({
    ...partOf({ input: pick(VALUES), output: data(), metadata: data(), userId: user() }),
    ...partOf({
      conversationId: place(),
      context: [["key", pick(VALUES)]],
      status: pick(STATUSES),
    }),
    ...partOf({
      suspension: { suspendedAt: day(), stepIndex: 1 },
      cancellation: { cancelledAt: day() },
    }),
  });
  const cleared = () => partOf({ suspension: undefined, metadata: undefined, userId: undefined });

  return {
    addMessage: (userId = user()) => [message(anyId(userId)), userId, place()],
    addMessages: (userId = user()) => [
      range(below(6)).map(() => message(ownId(userId))),
      userId,
      place(),
    ],
    getMessages: () => {
      const moments = pick([{}, partOf({ before: pick(marks), after: pick(marks) })]);
      return [
        user(),
        place(),
        { ...partOf({ limit: limit(), roles: some([...ROLES, "human"]) }), ...moments },
      ];
    },
    deleteMessages: (userId = user()) => [
      range(below(4)).map(() => anyId(userId)),
      userId,
      place(),
    ],
    clearMessages: () => [user(), pick([place(), place(), undefined])],
    createConversation: () => [{ id: place(), userId: user(), ...record() }],
    getConversation: () => [place()],
    getConversations: () => [pick(["r1", "r2"])],
    getConversationsByUserId: () => [user(), listing()],
    queryConversations: () => [listing()],
    countConversations: () => [listing()],
    updateConversation: () => [place(), partOf(record())],
    deleteConversation: () => [place()],
    // libSQL takes steps only for conversations that exist.
    saveConversationSteps: async () => {
      const places = some(await reference.queryConversations({}));
      return [places.flatMap(({ id }) => range(4).map(() => step(user(), id, below(5))))];
    },
    getConversationSteps: () => [
      user(),
      place(),
      partOf({ limit: limit(), operationId: pick(["o1", ""]) }),
    ],
    getWorkingMemory: () => [scope()],
    setWorkingMemory: () => [{ ...scope(), content: pick(TEXTS) }],
    deleteWorkingMemory: () => [scope()],
    getWorkflowState: () => [run()],
    setWorkflowState: () => {
      const [id, createdAt] = [run(), new Date(Date.UTC(2024, 2, 1 + below(5)) + serial++)];
      return [id, workflowState(id, { workflowId: pick(["f1", "f2"]), createdAt, ...fields() })];
    },
    updateWorkflowState: () => [run(), { ...fields(), ...cleared() }],
    queryWorkflowRuns: () => {
      const filters = { workflowId: "f1", status: pick(STATUSES), userId: pick([user(), ""]) };
      const more = { from: day(), to: day(), metadata: data() };
      const page = pick([{}, {}, { limit: limit() }, { limit: 2, offset: below(3) }]);
      return [{ ...partOf(partOf({ ...filters, ...more })), ...page }];
    },
    getSuspendedWorkflowStates: () => [pick(["f1", "f2"])],
  };
}
