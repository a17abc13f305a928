// Starts real servers, each in its own folder. They stop when the test file ends.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { devNull, homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export const BINARY = process.env.REMANENT_BINARY;
if (!BINARY || process.env.NODE_ENV !== "production") throw new Error("run scripts/test-js");

const SERVERS = process.env.REMANENT_TEST_SERVERS ?? join(homedir(), ".cache/remanent-tests");
const REDIS = join(SERVERS, "redis8/bin/redis-server");

/** Skips a test if Redis is missing, except in CI, where it fails. */
export const NEEDS_REDIS = {
  skip: !process.env.CI && !existsSync(REDIS) && "no Redis: run scripts/install-redis",
};

export const run = promisify(execFile);

const scratch = mkdtempSync(join(tmpdir(), "remanent-js-"));
const started = [];
process.on("exit", () => {
  started.forEach((child) => child.kill("SIGKILL"));
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
});

export const newFolder = () => mkdtempSync(join(scratch, "test-"));
export const newStore = () => join(newFolder(), "memory.db");

export async function eventually(check) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(20)) {
    const found = await check();
    if (found) return found;
  }
  throw new Error(`it did not happen: ${check}`);
}

/** Runs one of test/programs to its end, and reads the JSON on its last line. */
export async function runProgram(name, input, options) {
  const file = fileURLToPath(new URL(`../programs/${name}.js`, import.meta.url));
  const limits = { timeout: 120_000, ...options };
  const { stdout } = await run(process.execPath, [file, JSON.stringify(input)], limits);
  return JSON.parse(stdout.trim().split("\n").at(-1));
}

/** Resolves with the first line that matches, and a function that kills it. */
async function start(command, flags, ready, env) {
  const child = spawn(command, flags, { env, stdio: ["ignore", "pipe", "inherit"] });
  started.push(child);
  const line = await new Promise((resolve, reject) => {
    child.on("error", reject).on("exit", () => reject(new Error(`${command} ended`)));
    createInterface(child.stdout).on("line", (line) => ready.test(line) && resolve(line));
  });
  child.unref();
  child.stdout.unref();
  const kill = () => {
    child.ref();
    child.kill("SIGKILL");
    return once(child, "exit");
  };
  return { line, kill };
}

/** Starts a server. The returned `options` have a key to the whole tenant. */
export async function startServer({ model = "none", config = devNull } = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("REMANENT_"));
  const own = { REMANENT_STORE: newStore(), REMANENT_MODEL: model, REMANENT_CONFIG: config };
  const env = { ...Object.fromEntries(inherited), ...own };
  const serve = (address) =>
    start(BINARY, ["serve", "--json", "--log", "off", "--listen", address], /"url"/, env);
  const createKey = async (...flags) => {
    const { stdout } = await run(BINARY, ["keys", "create", "--json", ...flags], { env });
    return JSON.parse(stdout).secret;
  };

  const apiKey = await createKey();
  let server = await serve("127.0.0.1:0");
  const { url } = JSON.parse(server.line);
  return {
    options: { url, apiKey },
    store: own.REMANENT_STORE,
    createKey,
    async restart(meanwhile) {
      await server.kill();
      await meanwhile?.();
      server = await serve(new URL(url).host);
    },
  };
}

export async function startRedis(password, appendonly = "yes") {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");

  const place = ["--bind", "127.0.0.1", "--port", `${port}`, "--dir", newFolder()];
  const flags = [...place, "--appendonly", appendonly, "--requirepass", password];
  const serve = () => start(REDIS, flags, /Ready to accept/);
  let server = await serve();
  return {
    connection: { host: "127.0.0.1", port, password },
    url: `redis://:${encodeURIComponent(password)}@127.0.0.1:${port}`,
    async keys() {
      const env = { ...process.env, REDISCLI_AUTH: password };
      const cli = join(REDIS, "../redis-cli");
      const { stdout } = await run(cli, ["-p", `${port}`, "--scan"], { env });
      return stdout.trim().split("\n");
    },
    async restart(meanwhile) {
      await server.kill();
      await meanwhile?.();
      server = await serve();
    },
  };
}
