// Writes without waiting and never closes. With `isKilled` it then dies at once.

import { Remanent } from "remanent";

const { options, isKilled } = JSON.parse(process.argv[2]);
const client = new Remanent(options);
client.addMessages({ messages: [{ user: "ana", text: "I live in Zwolle." }] }).then((added) => {
  if (isKilled) process.kill(process.pid, "SIGKILL");
  console.log(JSON.stringify(added));
});
