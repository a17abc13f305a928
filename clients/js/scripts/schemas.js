// Writes JSON Schemas as TypeScript.

/**
 * @typedef {object} Schema
 * @property {string} [$ref]
 * @property {string | string[]} [type]
 * @property {string} [format]
 * @property {string} [description]
 * @property {unknown} [default]
 * @property {unknown} [const]
 * @property {unknown[]} [enum]
 * @property {Schema[]} [oneOf]
 * @property {Schema[]} [anyOf]
 * @property {Schema | true} [items]
 * @property {Record<string, Schema | true>} [properties]
 * @property {string[]} [required]
 * @property {Schema | boolean} [additionalProperties]
 */

/** @param {string} reference */
const nameIn = (reference) => reference.slice(reference.lastIndexOf("/") + 1);

/**
 * The names of the schemas that `value` refers to, however indirectly.
 * @param {unknown} value
 * @param {Record<string, Schema>} schemas
 * @param {Set<string>} found
 */
export function reachedFrom(value, schemas, found = new Set()) {
  for (const [key, inner] of Object.entries(typeof value === "object" ? (value ?? {}) : {})) {
    if (key !== "$ref") {
      reachedFrom(inner, schemas, found);
    } else if (!found.has(nameIn(inner))) {
      reachedFrom(schemas[nameIn(inner)], schemas, found.add(nameIn(inner)));
    }
  }
  return found;
}

/** @param {Schema | true} schema */
export function comment(schema) {
  if (schema === true) return "";
  const hasDefault = schema.default !== "" && /string|number|boolean/.test(typeof schema.default);
  const usual = hasDefault ? `Default: \`${schema.default}\`.` : "";
  const text = `${schema.description ?? ""} ${usual}`.trim().replaceAll("*/", "*\\/");
  const lines = text.match(/\S.{0,89}(?=\s|$)|\S+/g) ?? [];
  if (lines.length < 2) return text && `/** ${text} */\n`;
  return `/**\n${lines.map((line) => ` * ${line}\n`).join("")} */\n`;
}

/**
 * @param {Schema | boolean | undefined} schema
 * @param {boolean} isInput Whether it is only ever sent, so that a Date will do for a time.
 * @returns {string}
 */
export function typeOf(schema, isInput) {
  if (typeof schema !== "object") return "unknown";
  if (schema.$ref) return nameIn(schema.$ref);
  if ("const" in schema) return JSON.stringify(schema.const);
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join(" | ");
  const choices = schema.oneOf ?? schema.anyOf;
  if (choices) return choices.map((choice) => typeOf(choice, isInput)).join(" | ");
  if (Array.isArray(schema.type)) {
    return schema.type.map((type) => typeOf({ ...schema, type }, isInput)).join(" | ");
  }
  switch (schema.type) {
    case "string":
      return isInput && schema.format === "date-time" ? "string | Date" : "string";
    case "integer":
      return "number";
    case "number":
    case "boolean":
    case "null":
      return schema.type;
    case "array":
      return `(${typeOf(schema.items, isInput)})[]`;
    case "object":
      return objectOf(schema, isInput);
    default:
      if (Object.keys(schema).every((key) => /^(description|default)$/.test(key))) return "unknown";
      throw new Error(`there is no rule for the schema ${JSON.stringify(schema)}`);
  }
}

/**
 * @param {Schema} schema
 * @param {boolean} isInput
 */
function objectOf({ properties = {}, required = [], additionalProperties: others }, isInput) {
  const fields = Object.entries(properties).map(([name, field]) => {
    const mark = required.includes(name) ? "" : "?";
    return `${comment(field)}${JSON.stringify(name)}${mark}: ${typeOf(field, isInput)};\n`;
  });
  if (fields.length > 0) return `{\n${fields.join("")}}`;
  return `Record<string, ${others === false ? "never" : typeOf(others, isInput)}>`;
}
