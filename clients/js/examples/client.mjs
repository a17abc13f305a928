// Adds a message and recalls it, in a SQLite file and with no server: node client.mjs

import { Remanent } from "remanent";

const memory = new Remanent({ connection: "client-example.db" });

await memory.addMessages({
  messages: [{ user: "ana", id: "m1", text: "I left my spare key with Femke, next door." }],
});
const { context } = await memory.recall({ user: "ana", query: "Who has my spare key?" });
console.log(context);
