export { RemanentError, type RemanentErrorCode } from "./client/error.js";
export type { CallOptions, RedisConnection, RemanentOptions } from "./client/options.js";
export type { Pages } from "./client/pages.js";
export { Remanent } from "./client/remanent.js";
export type { ImportSource } from "./client/streams.js";
export type { FileWatch } from "./client/watch.js";
export type * from "./generated/types.js";
