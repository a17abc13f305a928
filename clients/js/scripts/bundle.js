// Puts this platform's binary and the licence in the package, for `npm pack`. The binary is the one
// that REMANENT_BINARY names, or else a release build. With --remove it takes them out again.

import { execFileSync } from "node:child_process";
import { chmodSync, copyFileSync, mkdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const folder = fileURLToPath(new URL("..", import.meta.url));
const repository = join(folder, "..", "..");
const name = process.platform === "win32" ? "remanent.exe" : "remanent";

function build() {
  const command = ["build", "--release", "--locked", "--package", "remanent-cli"];
  // Keep standard output free for the tarball's name.
  execFileSync("cargo", command, { cwd: repository, stdio: ["ignore", 2, 2] });
  return resolve(repository, process.env.CARGO_TARGET_DIR || "target", "release", name);
}

for (const added of ["bin", "LICENSE"]) {
  rmSync(join(folder, added), { recursive: true, force: true });
}
if (!process.argv.includes("--remove")) {
  const { REMANENT_BINARY: given, INIT_CWD: calledFrom = "." } = process.env;
  const binary = given ? resolve(calledFrom, given) : build();
  const platform = join(folder, "bin", `${process.platform}-${process.arch}`);
  mkdirSync(platform, { recursive: true });
  copyFileSync(binary, join(platform, name));
  chmodSync(join(platform, name), 0o755);
  copyFileSync(join(repository, "LICENSE"), join(folder, "LICENSE"));
}
