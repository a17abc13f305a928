import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { inspect } from "node:util";
import { Remanent } from "remanent";
import * as processes from "./support/processes.js";
import { ids } from "./support/records.js";

const { BINARY, eventually, NEEDS_REDIS, newFolder, newStore, runProgram, startRedis } = processes;
const note = { messages: [{ user: "ana", id: "m1", text: "Hello" }] };
const stored = async (client) => ids((await client.listMessages({ user: "ana" })).items);

function script(text) {
  const path = join(newFolder(), "remanent");
  writeFileSync(path, `#!/bin/sh\n${text}\n`, { mode: 0o755 });
  return path;
}

/** Returns options whose engines record their process ids and arguments. */
function recorded(connection = newStore()) {
  const binary = script(`echo "$$ $*" >> "$0.runs"; exec '${BINARY}' "$@"`);
  const runs = () => readFileSync(`${binary}.runs`, "utf8").trim().split("\n");
  const pids = () => runs().map((line) => parseInt(line));
  return { options: { connection, binary, model: "none" }, runs, pids };
}

/** `ps` still lists a zombie process, which does not count as running. */
async function isRunning(pid) {
  const listed = await processes.run("ps", ["-o", "stat=", "-p", `${pid}`]).catch((error) => {
    if (error.code !== 1) throw error;
  });
  return Boolean(listed) && !listed.stdout.trim().startsWith("Z");
}

test("clients share one engine, which ends with the last of them", async () => {
  const { options, pids } = recorded();
  const [first, second] = [new Remanent(options), new Remanent({ ...options })];
  await Promise.all([first.getHealth(), second.getHealth()]);
  assert.equal(pids().length, 1);
  await first.close();
  assert.ok(await isRunning(pids()[0]));

  const unawaited = second.addMessages(note);
  await second.close();
  assert.ok(!(await isRunning(pids()[0])));
  assert.deepEqual((await unawaited).ids, ["m1"]);
  assert.deepEqual(await stored(first), ["m1"]);
  await first.close();
});

test("an engine that dies is started again, and its watches go on", async () => {
  const { options, pids } = recorded();
  const client = new Remanent(options);
  const watch = await client.watchFiles();
  process.kill(pids()[0], "SIGKILL");
  await client.addMessages(note);
  await client.writeFile({ path: "/after", content: "" });
  assert.equal((await watch[Symbol.asyncIterator]().next()).value.path, "/after");
  assert.deepEqual(await stored(client), ["m1"]);
  assert.equal(pids().length, 2);
  await client.close();
});

test("a program exits by itself once its write is done, and the engine ends however it does", async () => {
  const { options, pids } = recorded();
  await runProgram("write-and-leave", { options });
  const killed = runProgram("write-and-leave", { options, isKilled: true });
  await assert.rejects(killed, { signal: "SIGKILL" });
  for (const pid of pids()) await eventually(async () => !(await isRunning(pid)));

  const client = new Remanent(options);
  assert.equal((await stored(client)).length, 2);
  await client.close();
});

test("stray settings are not read, and a named file is", async () => {
  const [cwd, options] = [newFolder(), { connection: "own.db", model: "none" }];
  const [config, stray] = [join(cwd, "remanent.toml"), join(cwd, "stray.db")];
  writeFileSync(config, 'tenant = "stray"\nstore = "stray.db"\n');
  // An LLM with this provider would stop the engine from starting.
  const variables = { STORE: stray, TENANT: "stray", CONFIG: config, LLM_PROVIDER: "stray" };
  const env = { ...process.env };
  for (const [name, value] of Object.entries(variables)) env[`REMANENT_${name}`] = value;
  const added = await runProgram("write-and-leave", { options }, { cwd, env });

  const connection = `file:${join(cwd, "own.db")}`;
  const client = new Remanent({ ...options, connection });
  const configured = new Remanent({ ...options, connection, config });
  assert.deepEqual(await stored(client), added.ids);
  assert.equal((await configured.getAccess()).tenant, "stray");
  assert.ok(!existsSync(stray));
  await Promise.all([client.close(), configured.close()]);
});

test("credentials are masked unless revealed, or the option keeps them", async () => {
  const [text, query] = ["My wifi password is hunter22.", { user: "ana", query: "wifi password" }];
  for (const secrets of [undefined, "redact", "keep"]) {
    const client = new Remanent({ connection: newStore(), model: "none", secrets });
    await client.addMessages({ messages: [{ user: "ana", text }] });
    const shows = async (more) =>
      (await client.recall({ ...query, ...more })).context.includes(text);
    assert.equal(await shows({}), secrets === "keep");
    assert.equal(await shows({ reveal_secrets: true }), secrets !== "redact");
    await client.close();
  }
});

test("dateOrder says how to read a date of digits", async () => {
  const client = new Remanent({ connection: newStore(), model: "none", dateOrder: "dmy" });
  await client.addMessages({ messages: [{ user: "ana", text: "It is on 03/04/2027." }] });
  const { items } = await client.listMessages({ user: "ana" });
  assert.equal(items[0].dates[0].from, "2027-04-03");
  await client.close();
});

test("a failure to start says why, and the next call tries again", async () => {
  const fails = (options, message) => {
    const call = new Remanent({ connection: newStore(), ...options }).getHealth();
    return assert.rejects(call, { code: "start_failed", message });
  };
  await fails({ connection: "gopher://127.0.0.1/" }, /no back end for gopher/);
  await fails({ binary: join(newFolder(), "missing") }, /missing does not exist/);
  await fails(
    { binary: script("echo 'no such library' >&2; exit 3") },
    /status 3: no such library/,
  );
  const bare = { env: { PATH: newFolder() } };
  const alone = runProgram("write-and-leave", { options: { connection: newStore() } }, bare);
  await assert.rejects(alone, { stderr: /no binary for .* REMANENT_BINARY/ });

  const config = join(newFolder(), "late.toml");
  const client = new Remanent({ connection: newStore(), model: "none", config });
  await assert.rejects(client.getHealth(), { code: "start_failed", message: /late\.toml/ });
  writeFileSync(config, "");
  await client.getHealth();
  await client.close();
});

test("an engine that never listens times the call out, and is closed", async () => {
  const client = new Remanent({ connection: newStore(), binary: script("exec sleep 600") });
  await assert.rejects(client.getHealth({ timeout: 100 }), { code: "timeout" });
  await client.close();
});

test("options that would put the data elsewhere are refused", () => {
  const url = "http://127.0.0.1:7432";
  for (const [options, message] of [
    [undefined, /exactly one/],
    [{ connection: undefined }, /exactly one/],
    [{ url, connection: "a.db" }, /exactly one/],
    [{ url: "file:./memory.db" }, /goes in `connection`/],
    [{ url, keyPrefix: "app" }, /`keyPrefix` goes with/],
    [{ url, apiKey: "a\nb" }, /`apiKey` has/],
    [{ connection: url }, /goes in `url`/],
    [{ connection: "a.db", apiKey: "key" }, /`apiKey` goes with/],
    [{ connection: ":memory:" }, /no store in memory/],
    [{ connection: "localhost:6379" }, /needs a scheme/],
    [{ connection: { sentinels: [] } }, /has `sentinels`/],
    [{ connection: { host: undefined } }, /is empty/],
    [{ connection: { host: "a@b" } }, /`host`/],
    [{ connection: { port: 1, tls: { ca: "…" } } }, /`tls`/],
    [{ connection: "redis://localhost?prefix=a", keyPrefix: "b" }, /differs/],
  ]) {
    assert.throws(() => new Remanent(options), { code: "invalid_input", message });
  }
});

test("`keyPrefix` is the tenant of a file", async () => {
  const client = new Remanent({ connection: newStore(), keyPrefix: "shop", model: "none" });
  assert.equal((await client.getAccess()).tenant, "shop");
  await client.close();
});

test("on Redis, prefixes keep data apart and the password stays hidden", NEEDS_REDIS, async () => {
  const redis = await startRedis("hunter2 /?#%@:");
  const { options, runs } = recorded(redis.connection);
  const shop = new Remanent({ ...options, keyPrefix: "shop:" });
  const byUrl = { ...options, connection: `${redis.url}?timeout=5s` };
  const [same, other] = ["shop:", "other"].map(
    (keyPrefix) => new Remanent({ ...byUrl, keyPrefix }),
  );
  await shop.addMessages(note);
  assert.ok((await redis.keys()).every((key) => key.startsWith("shop:")));
  assert.deepEqual([await stored(same), await stored(other)], [["m1"], []]);

  const wrong = new Remanent({ connection: { ...redis.connection, password: "hunter2" } });
  const error = await wrong.getHealth().catch((error) => error);
  assert.equal(error.code, "start_failed");
  assert.doesNotMatch(inspect([runs(), error, shop], { depth: null, showHidden: true }), /hunter2/);
  await Promise.all([shop, same, other].map((client) => client.close()));
});
