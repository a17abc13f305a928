// Compiled against the installed package, as an ES module and, under another name, as CommonJS.

import { Agent, Memory } from "@voltagent/core";
import { type Message, Remanent } from "remanent";
import * as adapters from "remanent/voltagent";

const options = { connection: { host: "localhost", port: 6379 }, keyPrefix: "app" };
const retriever = new adapters.RemanentRetriever(options);
const memory = new Memory({
  storage: new adapters.RemanentStorage(options),
  vector: new adapters.RemanentVectors(options),
  embedding: new adapters.RemanentEmbedding(options),
});
const named = { name: "guide", instructions: "", model: "openai/gpt-4o" } as const;
export const agent = new Agent({ ...named, memory, retriever, tools: [retriever.tool] });

export async function first(client: Remanent): Promise<Message | undefined> {
  // @ts-expect-error: a recall needs a user.
  await client.recall({ query: "key", as_of: new Date() });
  for await (const message of client.listMessages({ user: "ana" })) return message;
  return undefined;
}
