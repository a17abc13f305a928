// Writes src/generated from docs/openapi.json: the types, the table of routes and the methods.
// With --check it changes nothing, and fails if they differ from the document.

import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { format, resolveConfig } from "prettier";
import { comment, reachedFrom, typeOf } from "./schemas.js";

/**
 * @typedef {import("./schemas.js").Schema} Schema
 * @typedef {{ content: Record<string, { schema?: Schema }> }} Body
 * @typedef {Schema & { name: string, in: string, schema: Schema }} Parameter
 * @typedef {{ operationId: string, summary: string, tags: string[], "x-writes": boolean,
 *   parameters?: Parameter[], requestBody?: Body, responses: { 200: Body } }} Operation
 */

/** Routes that only OpenAI's clients and Prometheus call. */
const LEFT_OUT = ["chat_completions", "list_models", "get_metrics"];
const HEADING = "// Made from docs/openapi.json by `npm run generate`. Do not edit.\n\n";

/** @type {{ paths: Record<string, Record<string, Operation>>, components: { schemas: Record<string, Schema> } }} */
const document = JSON.parse(
  readFileSync(new URL("../../../docs/openapi.json", import.meta.url), "utf8"),
);
const { schemas } = document.components;

/**
 * Gives a schema a name, unless it has one.
 * @param {Schema} schema
 * @param {string} name
 */
function named(schema, name) {
  if (schema.$ref) return typeOf(schema, false);
  if (name in schemas) throw new Error(`two types would be called ${name}`);
  schemas[name] = schema;
  return name;
}

/**
 * @param {string} path
 * @param {string} method
 * @param {Operation} operation
 */
function describe(path, method, operation) {
  const { operationId, parameters = [], requestBody, responses } = operation;
  const name = operationId.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
  const title = name.replace(/^./, (letter) => letter.toUpperCase());
  const query = parameters.filter((it) => it.in === "query");
  const fields = query.map((it) => [it.name, { ...it.schema, description: it.description }]);
  const body = requestBody?.content["application/json"]?.schema;
  const input = body ?? {
    type: "object",
    properties: Object.fromEntries(fields),
    required: query.filter((it) => it.required).map((it) => it.name),
  };
  const reply = responses[200].content["application/json"]?.schema;
  return {
    name,
    summary: operation.summary,
    input: body || query.length > 0 ? named(input, title) : undefined,
    reply: reply && named(reply, `${title}Reply`),
    isStream: !reply || Boolean(requestBody && !body),
    route: {
      method: method.toUpperCase(),
      path,
      input: body ? "body" : "query",
      writes: operation["x-writes"],
      keyed: parameters.some((it) => it.name === "Idempotency-Key") || undefined,
      // These run queued jobs, which can take any length of time.
      endless: (operation.tags.includes("work") && operation["x-writes"]) || undefined,
    },
  };
}

const operations = Object.entries(document.paths).flatMap(([path, methods]) =>
  Object.entries(methods)
    .filter(([, operation]) => !LEFT_OUT.includes(operation.operationId))
    .map(([method, operation]) => describe(path, method, operation)),
);

function types() {
  const reached = (/** @type {(string | undefined)[]} */ names) =>
    reachedFrom(
      names.flatMap(($ref) => ($ref ? [{ $ref }] : [])),
      schemas,
    );
  const received = reached(["ErrorCode", "FileEvent", ...operations.map((it) => it.reply)]);
  const all = new Set([...received, ...reached(operations.map((it) => it.input))]);
  const declarations = [...all].sort().map((name) => {
    const schema = schemas[name] ?? {};
    const type = typeOf(schema, !received.has(name));
    const isRecord = schema.type === "object" && type.startsWith("{");
    return `${comment(schema)}export ${isRecord ? `interface ${name}` : `type ${name} =`} ${type}`;
  });
  return declarations.join("\n\n");
}

function routes() {
  const rows = operations.map(({ name, route }) => `${name}: ${JSON.stringify(route)},\n`);
  return `import type { Route } from "../client/route.js";

    export const ROUTES = {\n${rows.join("")}} satisfies Record<string, Route>;`;
}

/** @param {(typeof operations)[number]} operation */
function method({ name, summary, input, reply = "" }) {
  const isOptional = !schemas[input ?? ""]?.required?.length;
  const parameter = input ? `input: api.${input}${isOptional ? " = {}" : ""}, ` : "";
  const isPage = schemas[input ?? ""]?.properties?.cursor && schemas[reply]?.properties?.next;
  const [result, call] = isPage ? ["Pages", "pages"] : ["Promise", "call"];
  return `${comment({ description: `${summary}.` })}
    ${name}(${parameter}options?: CallOptions): ${result}<api.${reply}> {
      return this.${call}(ROUTES.${name}, ${input ? "input" : "{}"}, options);
    }`.replace("*/\n\n", "*/\n");
}

function methods() {
  const members = operations.filter((it) => !it.isStream).map(method);
  const streams = operations.filter((it) => it.isStream);
  const signature = "(route: Route, input: object, options?: CallOptions)";
  return `import type { CallOptions } from "../client/options.js";
    import type { Page, Pages } from "../client/pages.js";
    import type { Route } from "../client/route.js";
    import { ROUTES } from "./routes.js";
    import type * as api from "./types.js";

    /** A method for each route. Those that stream are left to the client. */
    export abstract class Operations {
      protected abstract call<T>${signature}: Promise<T>;
      protected abstract pages<T extends Page>${signature}: Pages<T>;
      ${streams.map((it) => `abstract ${it.name}(...given: never[]): unknown;`).join("\n")}

      ${members.join("\n\n")}
    }`;
}

for (const [name, write] of Object.entries({ types, routes, operations: methods })) {
  const filepath = fileURLToPath(new URL(`../src/generated/${name}.ts`, import.meta.url));
  const text = await format(HEADING + write(), { ...(await resolveConfig(filepath)), filepath });
  if (!process.argv.includes("--check")) {
    writeFileSync(filepath, text);
  } else if (readFileSync(filepath, "utf8") !== text) {
    console.error(`${filepath} is out of date: run \`npm run generate\` in clients/js`);
    process.exitCode = 1;
  }
}
