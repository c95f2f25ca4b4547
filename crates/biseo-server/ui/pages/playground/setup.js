// The questions and states as the forms hold them, and what is wrong with them.

import { t } from "../../i18n/index.js";
import { randomId } from "../../lib/random-id.js";

/**
 * @typedef {object} Question
 * @property {string} key Stays the same while it is edited.
 * @property {string} id
 * @property {Api.QuestionType} type
 * @property {string} instructions
 * @property {Option[]} options A score uses only their texts, and a noul none.
 */

/** @typedef {{ label: string, text: string }} Option */

/**
 * @typedef {object} State
 * @property {string} key Stays the same while it is edited.
 * @property {string} name
 * @property {"text" | "json" | "mail"} shape
 * @property {string} text Of a mail, its body.
 * @property {string} subject
 * @property {string} from
 * @property {boolean} clean
 * @property {Api.Overflow} overflow
 * @property {string} maxLen Empty for the engine's own.
 */

/** @typedef {{ questions: Question[], states: State[] }} Setup */

/** The most that the server takes for `max_len`. */
const MAX_LEN = 8192;

/** @type {Option} */
export const NO_OPTION = { label: "", text: "" };

/**
 * @param {Partial<Question>} given
 * @returns {Question}
 */
export function newQuestion(given) {
  const options = [NO_OPTION, NO_OPTION];
  return { key: randomId(), id: "", type: "noul", instructions: "", options, ...given };
}

/**
 * @param {Partial<State>} given
 * @returns {State}
 */
export function newState(given) {
  return {
    key: randomId(),
    name: "",
    shape: "text",
    text: "",
    subject: "",
    from: "",
    clean: false,
    overflow: "windows",
    maxLen: "",
    ...given,
  };
}

/**
 * The first of `name(1)`, `name(2)`… after those that are there, which none of them has.
 * @param {(number: number) => string} name
 * @param {string[]} taken
 */
export function freeName(name, taken) {
  let number = taken.length + 1;
  while (taken.includes(name(number))) number += 1;
  return name(number);
}

/** @param {State} state */
export function nameOf({ name }) {
  return name.trim() || t("states.unnamed");
}

/** @param {string} text */
const ifBlank = (text) => (text.trim() ? "" : t("playground.blank"));

/** @type {(text: string, earlier: string[]) => string} */
const ifTaken = (text, earlier) =>
  earlier.some((it) => it.trim() === text.trim()) ? t("playground.taken") : "";

/**
 * A text for each of its fields, which is empty if all is well.
 * @param {Question} question
 * @param {Question[]} all
 */
export function questionFaults(question, all) {
  const { id, type, instructions, options } = question;
  const ids = all.slice(0, all.indexOf(question)).map((it) => it.id);
  const labels = options.map((it) => it.label);
  /** @type {(option: Option, index: number) => string} */
  const fault = ({ label, text }, index) =>
    type === "score" ? ifBlank(text) : ifBlank(label) || ifTaken(label, labels.slice(0, index));
  return {
    id: ifBlank(id) || ifTaken(id, ids),
    instructions: ifBlank(instructions),
    options: type === "noul" ? [] : options.map(fault),
  };
}

/** @param {string} text */
function ifNoJson(text) {
  try {
    JSON.parse(text);
    return "";
  } catch (error) {
    return t("states.noJson", { reason: /** @type {Error} */ (error).message });
  }
}

/** @param {State} state */
export function stateFaults({ shape, text, maxLen }) {
  const isLength = /^([1-9]\d*)?$/.test(maxLen.trim()) && Number(maxLen) <= MAX_LEN;
  return {
    text: shape === "json" ? ifNoJson(text) : "",
    maxLen: isLength ? "" : t("states.noLength", { most: MAX_LEN }),
  };
}

/** @param {Setup} setup */
export function hasFaults({ questions, states }) {
  const all = [...questions.map((it) => questionFaults(it, questions)), ...states.map(stateFaults)];
  return all.flatMap(Object.values).flat().some(Boolean);
}
