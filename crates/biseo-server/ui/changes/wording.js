// Records in the words of their collection, as `Runtime::preview` gives them to the terminal.

import { pick, t } from "../i18n/index.js";
import { revealControls, withWeekday } from "../lib/format.js";
import { plain } from "../lib/json.js";
import { findAgent } from "../state/agents.js";

/** @returns {Api.Collection} */
function memoryWording() {
  const kinds = /** @type {const} */ (["fact", "message", "reply"]);
  /** @type {(name: string, text: string) => [string, Api.Text]} */
  const label = (name, text) => [name, { ko: text, en: text }];
  const own = /** @type {const} */ (["text", "kind", ...kinds]).map((it) =>
    label(it, t(`memory.${it}`)),
  );
  return {
    name: "@memory",
    formats: [],
    feeds: [],
    importers: [],
    schema: { properties: { text: {}, kind: { enum: [...kinds] } } },
    labels: Object.fromEntries([label("@memory", t("memory.title")), ...own]),
  };
}

/**
 * @param {string} agent
 * @param {string} name
 */
export function findCollection(agent, name) {
  if (name === "@memory") return memoryWording();
  return findAgent(agent)?.collections.find((it) => it.name === name);
}

/**
 * The label of a collection, a field or a keyword.
 * @param {Api.Collection | undefined} collection
 * @param {string} name
 */
export function labelOf(collection, name) {
  return collection && Object.hasOwn(collection.labels, name)
    ? pick(collection.labels[name])
    : name;
}

/**
 * A field's value in words, or `undefined` if it has none.
 * @param {Api.Collection | undefined} collection
 * @param {Api.Fields | null} fields
 * @param {string} name
 */
export function valueOf(collection, fields, name) {
  if (!fields || !Object.hasOwn(fields, name)) return undefined;
  const value = fields[name];
  const schema = collection?.schema.properties?.[name];
  if (typeof value === "boolean") return t(value ? "common.yes" : "common.no");
  if (Array.isArray(value) && schema?.items?.enum)
    return value.map((it) => labelOf(collection, plain(it))).join(", ");
  if (typeof value === "string" && (schema?.enum || schema?.examples?.includes(value)))
    return labelOf(collection, value);
  if (typeof value === "string" && schema?.format === "date") return withWeekday(value);
  return revealControls(Array.isArray(value) ? value.map(plain).join(", ") : plain(value));
}

/**
 * Every field that these records have, in the schema's order.
 * @param {Api.Collection | undefined} collection
 * @param {(Api.Fields | null)[]} records
 */
export function fieldsOf(collection, records) {
  const present = new Set(records.flatMap((fields) => Object.keys(fields ?? {})));
  const declared = Object.keys(collection?.schema.properties ?? {});
  return [...new Set([...declared.filter((name) => present.has(name)), ...present])];
}
