// One state and the questions, as a request.

import { api } from "../../lib/api.js";
import { language } from "../../state/preferences.js";

/** @import { Question, State } from "./setup.js" */

/**
 * @typedef {object} Answered
 * @property {Api.Prediction} prediction
 * @property {string} text What the places in its answers count in.
 * @property {Api.CleanedMail["removed"]} [removed] If it was a mail that was cleaned.
 */

/**
 * An object's JSON from its values' JSON. An object of JavaScript's would move keys such as "1" to
 * the front and round long integers, and either can change an answer.
 * @param {string[][]} fields
 */
function objectJson(fields) {
  const given = fields.filter(([, json]) => json);
  return `{${given.map(([name, json]) => `${JSON.stringify(name)}:${json}`).join(",")}}`;
}

/** @param {Question} question */
function questionJson({ type, instructions, options }) {
  const criteria = {
    choice: objectJson(options.map((it) => [it.label.trim(), JSON.stringify(it.text)])),
    score: JSON.stringify(options.map((it) => it.text)),
    noul: "",
  };
  return objectJson([
    ["type", JSON.stringify(type)],
    ["instructions", JSON.stringify(instructions)],
    ["criteria", criteria[type]],
  ]);
}

/** @param {State} state */
function stateJson({ shape, text, subject, from }) {
  if (shape === "json") return text;
  return JSON.stringify(shape === "mail" ? { subject, from, body: text } : text);
}

/**
 * @param {State} state
 * @param {Question[]} questions
 */
function requestJson(state, questions) {
  return objectJson([
    ["state", stateJson(state)],
    ["questions", objectJson(questions.map((it) => [it.id.trim(), questionJson(it)]))],
    ["overflow", JSON.stringify(state.overflow)],
    ["max_len", state.maxLen.trim()],
  ]);
}

/** @param {State} state */
const isCleaned = ({ shape, clean }) => shape === "mail" && clean;

/**
 * Equal for all that would ask the same.
 * @param {State} state
 * @param {Question[]} questions
 */
export function signatureOf(state, questions) {
  return `${isCleaned(state)} ${requestJson(state, questions)}`;
}

/**
 * Neither the state nor a question may have a fault. Throws a `Problem`.
 * @param {State} state
 * @param {Question[]} questions
 * @param {AbortSignal} signal
 * @returns {Promise<Answered>}
 */
export async function ask(state, questions, signal) {
  const json = { subject: state.subject, body: state.text };
  /** @type {Api.CleanedMail | undefined} */
  const cleaned = isCleaned(state)
    ? await api("POST", "/v1/mail/clean", { json, signal })
    : undefined;
  const sent = { ...state, text: cleaned?.body ?? state.text };
  const [body, query] = [requestJson(sent, questions), { language: language.value }];
  /** @type {Api.Prediction} */
  const prediction = await api("POST", "/v1/decisions", { body, query, signal });
  const value = JSON.parse(stateJson(sent));
  const text = prediction.state_text ?? (typeof value === "string" ? value : "");
  return { prediction, text, removed: cleaned?.removed };
}
