// The tarball, installed in an empty folder outside the checkout.

import assert from "node:assert/strict";
import { cpSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { newFolder, run } from "./support/processes.js";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const [cwd, LOCKED] = [newFolder(), here("../../../node_modules")];
// Without this variable, the binary can only be the package's own.
const { REMANENT_BINARY, REMANENT_TEST_TARBALL: tarball, ...env } = process.env;
const node = async (...given) =>
  (await run(process.execPath, given, { cwd, env, timeout: 300_000 })).stdout;

writeFileSync(join(cwd, "package.json"), "{}");
await run("npm", ["install", "--offline", "--no-audit", "--no-fund", tarball], { cwd });
cpSync(join(cwd, "node_modules/remanent/examples"), cwd, { recursive: true });

test("it installs nothing else, and the client runs on its own binary", async () => {
  const installed = readdirSync(join(cwd, "node_modules"), { recursive: true });
  assert.deepEqual(
    installed.filter((path) => /^(@[^/]+\/)?[^/@.]+$/.test(path)),
    ["remanent"],
  );
  assert.match(await node("client.mjs"), /<memory>.*Femke/s);
});

test("with VoltAgent beside it", { concurrency: true }, async (t) => {
  // The locked release stands in for a download of some 300 packages.
  for (const name of ["@voltagent/core", "@types/node"]) {
    mkdirSync(join(cwd, "node_modules", name, ".."), { recursive: true });
    symlinkSync(join(LOCKED, name), join(cwd, "node_modules", name));
  }
  await Promise.all([
    t.test("it exports what is promised, and no other module", async () => {
      const names = (name) => node("--print", `Object.keys(require("${name}")).sort().join(" ")`);
      assert.equal(await names("remanent"), "Remanent RemanentError\n");
      assert.equal(
        await names("remanent/voltagent"),
        "RemanentEmbedding RemanentRetriever RemanentStorage RemanentVectors\n",
      );
      await assert.rejects(names("remanent/dist/cjs/client/http.js"), /PATH_NOT_EXPORTED/);
    }),
    t.test("the agent's example runs as an ES module", async () => {
      assert.match(await node("voltagent.mjs"), /I remember:.*Femke/s);
    }),
    t.test("the CommonJS example runs, and knows core's error", async () => {
      assert.equal(await node("voltagent.cjs"), "Boats make me seasick.\n");
      assert.match(await node("voltagent.cjs"), /^Going on with the same conversation/);
    }),
    t.test("its types fit core's in both formats", async () => {
      const files = ["types.mts", "types.cts"];
      files.forEach((name) => cpSync(here("installed/types.mts"), join(cwd, name)));
      const flags = ["--noEmit", "--strict", "--skipLibCheck", "--module", "node16"];
      const checked = node(join(LOCKED, "typescript/bin/tsc"), ...flags, ...files);
      assert.equal(await checked.catch((error) => error.stdout + error.message), "");
    }),
  ]);
});
