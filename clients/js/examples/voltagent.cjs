// VoltAgent's memory from CommonJS: search by meaning, and core's own errors.
//
//     npm install @voltagent/core ai@6 zod
//     node voltagent.cjs [STORE]

const { ConversationAlreadyExistsError, Memory } = require("@voltagent/core");
const remanent = require("remanent/voltagent");

async function main(connection = "commonjs-example.db") {
  const memory = new Memory({
    storage: new remanent.RemanentStorage({ connection }),
    vector: new remanent.RemanentVectors({ connection }),
    embedding: new remanent.RemanentEmbedding({ connection }),
  });

  const trip = { id: "trip", userId: "ben", resourceId: "guide", title: "Trip", metadata: {} };
  await memory.createConversation(trip).catch((error) => {
    if (!(error instanceof ConversationAlreadyExistsError)) throw error;
    console.log("Going on with the same conversation.");
  });

  const said = ["Boats make me seasick.", "I am a vegetarian.", "My budget is 900 euros."];
  const toMessage = (text, n) => ({ id: `m${n}`, role: "user", parts: [{ type: "text", text }] });
  await memory.addMessages(said.map(toMessage), "ben", "trip");

  const search = { limit: 1, semanticLimit: 1, mergeStrategy: "prepend" };
  const [best] = await memory.getMessagesWithSemanticSearch("ben", "trip", "A ferry?", search);
  console.log(best.parts[0].text);
}

main(process.argv[2]);
