// One private engine for all the clients that have the same settings.

import { resolve } from "node:path";
import type { Address, Endpoint } from "../client/endpoint.js";
import { invalid, messageOf } from "../client/error.js";
import type { RemanentOptions } from "../client/options.js";
import { checkStart, Child, type EngineSettings, startFailed } from "./child.js";
import { storeFor } from "./store.js";

const engines = new Map<string, { users: Set<Endpoint>; child?: Child }>();
const checked = new Set<string>();

export function privateEngine(options: RemanentOptions): Endpoint {
  const settings = settingsFor(options);
  const key = JSON.stringify(settings);

  const endpoint: Endpoint = {
    async address(): Promise<Address> {
      const engine = engines.get(key) ?? { users: new Set() };
      engines.set(key, engine);
      engine.users.add(endpoint);
      if (!engine.child || engine.child.hasEnded) engine.child = start(settings);
      return engine.child.address;
    },

    async release(): Promise<void> {
      const engine = engines.get(key);
      if (!engine?.users.delete(endpoint) || engine.users.size > 0) return;
      engines.delete(key);
      await engine.child?.stop();
    },
  };
  return endpoint;
}

/**
 * Throws if the store in `connection` does not open for a reason that waiting will not mend, such
 * as a read-only folder or a Redis that loses writes. It blocks, once for each store.
 */
export function requireStore(options: RemanentOptions): void {
  if (!options.connection) return;
  const settings = settingsFor(options);
  const key = JSON.stringify(settings);
  if (checked.has(key)) return;
  checkStart(settings);
  checked.add(key);
}

function settingsFor(options: RemanentOptions): EngineSettings {
  const { connection = "", keyPrefix, model, secrets, dateOrder, config, binary, apiKey } = options;
  if (apiKey) throw invalid("`apiKey` goes with `url`. A `connection` reaches the whole store");
  const settings: EngineSettings = {
    ...storeFor(connection, keyPrefix),
    model,
    secrets,
    dateOrder,
    config: config ? resolve(config) : undefined,
    binary: binary || undefined,
  };
  // Node's own refusal would quote the value.
  if (Object.values(settings).some((text) => String(text).includes("\0"))) {
    throw invalid("an option has a NUL character");
  }
  return settings;
}

function start(settings: EngineSettings): Child {
  try {
    return new Child(settings);
  } catch (cause) {
    throw startFailed(messageOf(cause), cause);
  }
}
