import type { ErrorCode } from "../generated/types.js";

/** The server's error codes, plus those for calls that got no valid response. */
export type RemanentErrorCode = ErrorCode | "connection" | "timeout" | "bad_reply" | "start_failed";

/** A failed call. Its message names the cause. */
export class RemanentError extends Error {
  override readonly name = "RemanentError";
  /** The machine-readable error code. Later servers may add more. */
  readonly code: RemanentErrorCode;
  /** The HTTP status, if there was a reply. */
  readonly status: number | undefined;

  constructor(
    code: RemanentErrorCode,
    message: string,
    options: { status?: number; cause?: unknown } = {},
  ) {
    super(message, options);
    this.code = code;
    this.status = options.status;
  }
}

export function invalid(message: string): RemanentError {
  return new RemanentError("invalid_input", message);
}

export function hasCode(error: unknown, code: RemanentErrorCode): error is RemanentError {
  return error instanceof RemanentError && error.code === code;
}

export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  // Failing to reach each of a host's addresses gives an error with no message.
  return error.message || ((error as NodeJS.ErrnoException).code ?? error.name);
}

/** Reads `{"error": {"code", "message"}}`. Anything else is from a proxy or another program. */
export function reportedError(json: string, status?: number): RemanentError | undefined {
  try {
    const { code, message } = (JSON.parse(json) as { error: Record<string, unknown> }).error;
    if (typeof code !== "string" || typeof message !== "string") return undefined;
    return new RemanentError(code as ErrorCode, message, { status });
  } catch {
    return undefined;
  }
}

export function brokenConnection(cause: unknown): RemanentError {
  const message = `the connection to Remanent failed: ${messageOf(cause)}`;
  return new RemanentError("connection", message, { cause });
}

/** Returns true if a retry may succeed. */
export function isTransient(error: unknown): boolean {
  if (hasCode(error, "bad_reply")) return [429, 502, 503, 504].includes(error.status ?? 0);
  return (["busy", "unavailable", "connection"] as const).some((code) => hasCode(error, code));
}

/** Returns true if the request is known not to have been applied. */
export function changedNothing(error: unknown): boolean {
  if (!hasCode(error, "connection")) return hasCode(error, "busy");
  const { code = "" } = error.cause as NodeJS.ErrnoException;
  return ["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN"].includes(code);
}
