// Copies an application's memory from VoltAgent's libSQL adapter. It can be run again if it stops.
//
//     CONNECTION=redis://localhost KEY_PREFIX=my-app node from-libsql.mjs file:.voltagent/memory.db

import { ConversationAlreadyExistsError, Memory } from "@voltagent/core";
import { LibSQLMemoryAdapter } from "@voltagent/libsql";
import { Remanent } from "remanent";
import { RemanentEmbedding, RemanentStorage, RemanentVectors } from "remanent/voltagent";

const old = new LibSQLMemoryAdapter({ url: process.argv[2] });
const options = { connection: process.env.CONNECTION, keyPrefix: process.env.KEY_PREFIX };
if (!options.connection)
  throw new Error("set CONNECTION, and KEY_PREFIX if your adapters have one");

const client = new Remanent(options);
const storage = new RemanentStorage(options);
const vector = new RemanentVectors(options);
const memory = new Memory({ storage, vector, embedding: new RemanentEmbedding(options) });

const conversations = await old.queryConversations({ orderDirection: "ASC" });
for (const record of conversations) {
  const { id: conversation, userId: user } = record;
  await storage.createConversation(record).catch((error) => {
    if (!(error instanceof ConversationAlreadyExistsError)) throw error;
  });

  const messages = await old.getMessages(user, conversation);
  // Only the client can set a message's time. The adapter's write below then keeps it.
  for (const { id, metadata } of messages) {
    const place = { user, id, role: "assistant", parts: [], time: metadata.createdAt };
    await client.appendMessages({ conversation, messages: [place] });
  }
  await memory.addMessages(messages, user, conversation);
  await storage.saveConversationSteps(await old.getConversationSteps(user, conversation));
}

for (const userId of new Set(conversations.map((record) => record.userId))) {
  const content = await old.getWorkingMemory({ scope: "user", userId });
  if (content) await storage.setWorkingMemory({ scope: "user", userId, content });
}
for (const run of await old.queryWorkflowRuns({})) await storage.setWorkflowState(run.id, run);
console.log(`Copied ${conversations.length} conversations.`);
