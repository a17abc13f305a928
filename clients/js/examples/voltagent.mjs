// An agent that remembers from one conversation to the next.
//
//     npm install @voltagent/core ai@6 zod
//     node voltagent.mjs                      # in a SQLite file
//     node voltagent.mjs redis://localhost    # on Redis

import { Agent, Memory } from "@voltagent/core";
import {
  RemanentEmbedding,
  RemanentRetriever,
  RemanentStorage,
  RemanentVectors,
} from "remanent/voltagent";
import model from "./stand-in-model.cjs";

const options = { connection: process.argv[2] ?? "voltagent-example.db" };
const storage = new RemanentStorage(options);

const agent = new Agent({
  name: "guide",
  instructions: "You help with everyday plans.",
  model,
  memory: new Memory({
    storage,
    vector: new RemanentVectors(options),
    embedding: new RemanentEmbedding(options),
  }),
  retriever: new RemanentRetriever(options),
});

await agent.generateText("I left my spare key with Femke, next door.", { userId: "ana" });
const { text } = await agent.generateText("Who has my spare key?", { userId: "ana" });
console.log(text);

// An agent's timers keep Node running, so finish the writes and exit explicitly.
await storage.close();
process.exit();
