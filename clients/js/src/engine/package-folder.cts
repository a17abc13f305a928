import { join } from "node:path";

/** The installed package. This file is CommonJS in both builds, so that it has `__dirname`. */
export const PACKAGE_FOLDER = join(__dirname, "..", "..", "..");
