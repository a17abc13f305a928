import { accessSync, chmodSync, constants, existsSync } from "node:fs";
import { join } from "node:path";
import { PACKAGE_FOLDER } from "./package-folder.cjs";

const PLATFORM = `${process.platform}-${process.arch}`;
const NAME = process.platform === "win32" ? "remanent.exe" : "remanent";

/** The package's own binary, or the one in `REMANENT_BINARY`, or a name to look for on `PATH`. */
export function findBinary(): string {
  const own = join(PACKAGE_FOLDER, "bin", PLATFORM, NAME);
  if (!existsSync(own)) return process.env.REMANENT_BINARY || NAME;
  try {
    accessSync(own, constants.X_OK);
  } catch {
    // Some package managers drop a file's mode.
    chmodSync(own, 0o755);
  }
  return own;
}

export function explainMissing(binary: string): string {
  if (binary !== NAME) return `${binary} does not exist, or was built for another system`;
  return (
    `this package has no binary for ${PLATFORM}, and there is no ${NAME} on PATH. Install one ` +
    "and name it in REMANENT_BINARY or the `binary` option, or give a server's `url`"
  );
}
