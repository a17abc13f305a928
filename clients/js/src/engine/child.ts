import { type ChildProcessWithoutNullStreams, spawn, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import type { Socket } from "node:net";
import { devNull } from "node:os";
import type { Address } from "../client/endpoint.js";
import { isTransient, messageOf, RemanentError, reportedError } from "../client/error.js";
import { explainMissing, findBinary } from "./binary.js";

/** Longer than the server's own grace period for requests in flight. */
const SHUTDOWN_TIMEOUT = 40_000;
const CHECK_TIMEOUT = 30_000;
const KEPT_OUTPUT = 2000;

export interface EngineSettings {
  store: string;
  tenant?: string;
  model?: string;
  secrets?: string;
  dateOrder?: string;
  config?: string;
  binary?: string;
}

/**
 * A `remanent serve --private` process. It exits when its standard input closes, so it cannot
 * outlive this process.
 */
export class Child {
  /** Resolves once it listens. */
  readonly address: Promise<Address>;
  hasEnded = false;
  #isListening = false;
  readonly #process: ChildProcessWithoutNullStreams;
  readonly #ended: Promise<unknown>;

  constructor(settings: EngineSettings) {
    const binary = settings.binary ?? findBinary();
    const flags = ["serve", "--private", "--json", "--log", "off"];
    const child = spawn(binary, flags, { env: environment(settings), windowsHide: true });
    this.#process = child;
    this.#ended = new Promise((resolve) => child.on("close", resolve));
    for (const event of ["exit", "error"]) child.on(event, () => (this.hasEnded = true));

    const apiKey = randomBytes(32).toString("hex");
    this.address = announcedUrl(child, binary, apiKey).then((url) => {
      this.#isListening = true;
      return { url, apiKey };
    });
  }

  /** Stops the process, and resolves once it has exited. */
  async stop(): Promise<void> {
    this.#process.stdin.end();
    // While starting, it ignores its input and has no writes to lose, so kill it at once.
    const gracePeriod = this.#isListening ? SHUTDOWN_TIMEOUT : 0;
    // The timer also keeps Node running until then.
    const timer = setTimeout(() => this.#process.kill("SIGKILL"), gracePeriod);
    this.#process.ref();
    await this.#ended;
    clearTimeout(timer);
  }
}

/** Opens the store in another process and waits for it. Throws only if trying later is no use. */
export function checkStart(settings: EngineSettings): void {
  const binary = settings.binary ?? findBinary();
  const { stdout, error } = spawnSync(binary, ["serve", "--check", "--json"], {
    env: environment(settings),
    encoding: "utf8",
    timeout: CHECK_TIMEOUT,
    windowsHide: true,
  });
  const cause: NodeJS.ErrnoException | undefined = error;
  if (cause?.code === "ENOENT") throw startFailed(explainMissing(binary), cause);
  if (cause?.code === "EACCES") throw startFailed(messageOf(cause), cause);
  const reported = reportedError(stdout);
  if (reported && !isTransient(reported)) throw startFailed(reported.message, reported);
}

/**
 * Drops inherited `REMANENT_*` variables, so that only the options choose the store and the LLM.
 */
function environment(settings: EngineSettings): NodeJS.ProcessEnv {
  const { store, tenant, model, secrets, dateOrder, config } = settings;
  const inherited = Object.entries(process.env).filter(([name]) => !/^REMANENT_/i.test(name));
  return {
    ...Object.fromEntries(inherited),
    // Not passed as an argument, which other users of the machine could read.
    REMANENT_STORE: store,
    REMANENT_TENANT: tenant,
    REMANENT_MODEL: model,
    REMANENT_SECRETS: secrets,
    REMANENT_DATE_ORDER: dateOrder,
    REMANENT_CONFIG: config ?? devNull,
    REMANENT_LLM_KEY: config && process.env.REMANENT_LLM_KEY,
  };
}

function announcedUrl(
  child: ChildProcessWithoutNullStreams,
  binary: string,
  secret: string,
): Promise<string> {
  return new Promise((resolve, reject) => {
    let [output, notes] = ["", ""];
    const fail = (why: string, cause?: unknown) => reject(startFailed(why, cause));
    child.on("error", (cause: NodeJS.ErrnoException) =>
      fail(cause.code === "ENOENT" ? explainMissing(binary) : messageOf(cause), cause),
    );
    child.on("close", (status, signal) => {
      const reported = reportedError(output);
      const ending = `${binary} ended with ${signal ?? `status ${status}`}`;
      fail(reported?.message ?? [ending, notes.trim()].filter(Boolean).join(": "), reported);
    });
    child.stdout.setEncoding("utf8").on("data", (text: string) => {
      output = (output + text).slice(-KEPT_OUTPUT);
      const url = /^\{"url":\s*"(http:\/\/127\.0\.0\.1:\d+)"/m.exec(output)?.[1];
      if (url) resolve(url);
    });
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      notes = (notes + text).slice(-KEPT_OUTPUT);
    });
    // If the process has already exited, the `close` handler reports why.
    child.stdin.on("error", () => {}).write(`${secret}\n`);

    // Only calls in flight keep Node running. An idle engine does not.
    child.unref();
    for (const pipe of [child.stdin, child.stdout, child.stderr]) (pipe as Socket).unref();
  });
}

export function startFailed(why: string, cause?: unknown): RemanentError {
  return new RemanentError("start_failed", `Remanent's engine could not start: ${why}`, { cause });
}
