// Turns `connection` and `keyPrefix` into the engine's store and tenant. No error here quotes the
// connection, which may hold a password.

import { isIPv6 } from "node:net";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { invalid } from "../client/error.js";
import type { RedisConnection } from "../client/options.js";

const REDIS_FIELDS = ["host", "port", "username", "password", "db", "tls", "durability"];

export function storeFor(
  connection: string | RedisConnection,
  keyPrefix: string | undefined,
): { store: string; tenant?: string } {
  const store = typeof connection === "string" ? resolveLocation(connection) : redisUrl(connection);
  if (!keyPrefix) return { store };
  if (!/^(redis|valkey)s?(\+cluster)?:\/\//i.test(store)) return { store, tenant: keyPrefix };

  const [, query] = store.split("?");
  const own = new URLSearchParams(query).get("prefix");
  if (own === keyPrefix) return { store };
  if (own !== null) throw invalid("`keyPrefix` differs from the `prefix` in `connection`");
  const separator = query === undefined ? "?" : "&";
  return { store: `${store}${separator}prefix=${encodeURIComponent(keyPrefix)}` };
}

/** Makes a path absolute, so that a change of working folder cannot switch stores at a restart. */
function resolveLocation(connection: string): string {
  if (/^https?:\/\//i.test(connection)) throw invalid("a server's address goes in `url`");
  if (/^file:\/\//i.test(connection)) return fileURLToPath(connection);
  if (/^[a-z][a-z0-9+.-]+:\/\//i.test(connection.trim())) return connection.trim();
  const path = connection.replace(/^file:/i, "");
  if (path.startsWith(":memory:")) throw invalid("there is no store in memory: name a file");
  if (/^[^/\\]+:\d+$/.test(path)) throw invalid("`connection` needs a scheme, such as redis://");
  return resolve(path);
}

function redisUrl(connection: RedisConnection): string {
  // Ignoring a field such as `sentinels` or `path` would put the data on the wrong server.
  const given = Object.entries(connection).filter(([, value]) => value !== undefined);
  const unknown = given.find(([name]) => !REDIS_FIELDS.includes(name));
  if (unknown || given.length === 0) {
    const fault = unknown ? `has \`${unknown[0]}\`` : "is empty";
    throw invalid(`\`connection\` ${fault}. It takes ${REDIS_FIELDS.join(", ")}, or is a string`);
  }
  const { host = "127.0.0.1", port = 6379, username = "", password, db = 0, tls } = connection;
  if (Object.keys(tls ?? {}).length > 0) {
    throw invalid("`tls` takes no settings: give a rediss:// URL with `ca`, `cert` or `key`");
  }
  if (!isIPv6(host) && !/^[\w.-]+$/.test(host)) throw invalid("`host` is not a name or an address");
  const login =
    username || password
      ? `${encodeURIComponent(username)}:${encodeURIComponent(password ?? "")}@`
      : "";
  const { durability } = connection;
  const path = `/${db}${durability ? `?durability=${encodeURIComponent(durability)}` : ""}`;
  return `redis${tls ? "s" : ""}://${login}${isIPv6(host) ? `[${host}]` : host}:${port}${path}`;
}
