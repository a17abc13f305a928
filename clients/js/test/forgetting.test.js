import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Remanent } from "remanent";
import { RemanentStorage } from "remanent/voltagent";
import { newStore } from "./support/processes.js";
import { conversation, message } from "./support/records.js";

const options = { connection: newStore(), model: "none" };
const client = new Remanent(options);
after(() => client.close());

for (const keepFacts of [undefined, true]) {
  test(`with keepFacts ${keepFacts}, facts ${keepFacts ? "outlive" : "go with"} their messages`, async () => {
    const storage = new RemanentStorage({ ...options, keepFacts });
    const removals = [
      (id) => storage.deleteMessages(["m"], id, id),
      (id) => storage.clearMessages(id),
      (id) => storage.deleteConversation(id),
    ];
    for (const [way, remove] of removals.entries()) {
      const user = `${keepFacts} ${way}`;
      await storage.createConversation(conversation(user, user));
      await storage.addMessage(message("m", "I live in Ghent."), user, user);
      await client.settle({ user });
      await remove(user);
      assert.equal((await client.listFacts({ user })).items.length, keepFacts ? 1 : 0, user);
    }
    await storage.close();
  });
}
