// The answers of several states, beside each other.

import { likeliest } from "../../components/probabilities.js";
import { t } from "../../i18n/index.js";

/** @import { Answered } from "./ask.js" */
/** @import { Question } from "./setup.js" */

/** @typedef {Answered & { key: string, name: string }} Column A state whose answers still hold. */

/**
 * Each option with its probability, in the question's order.
 * @param {Question} question
 * @param {Api.Prediction} prediction
 */
export function chancesOf({ id, options }, { answers }) {
  const answer = answers[id.trim()];
  if (answer.type === "noul") {
    return [
      { label: t("common.no"), share: 1 - answer.noul },
      { label: t("common.yes"), share: answer.noul },
    ];
  }
  return options.map(({ label, text }, level) =>
    answer.type === "score"
      ? { label: `${level} · ${text}`, share: answer.probabilities[level] }
      : { label: label.trim(), share: answer.probabilities[label.trim()] },
  );
}

/**
 * Each state's answer to a question. One flips if its likeliest option is not the first state's.
 * @param {Question} question
 * @param {Column[]} columns
 */
export function compare(question, columns) {
  const best = columns.map((it) => likeliest(chancesOf(question, it.prediction)));
  return columns.map(({ key, name }, index) => ({
    key,
    name,
    ...best[index],
    flips: best[index].label !== best[0].label,
  }));
}

/**
 * Each warning once. One that is not about all of the states names its own.
 * @param {Column[]} columns
 * @returns {Api.Warning[]}
 */
export function sharedWarnings(columns) {
  const all = columns.flatMap((it) => it.prediction.warnings);
  return [...new Map(all.map((it) => [it.message, it])).values()].map(({ code, message }) => {
    const about = columns.filter((it) => it.prediction.warnings.some((w) => w.message === message));
    const names =
      about.length < columns.length ? `${about.map((it) => it.name).join(", ")} · ` : "";
    return { code, message: names + message };
  });
}
