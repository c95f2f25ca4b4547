import { en } from "./demos-en.js";
import { ko } from "./demos-ko.js";
import { newQuestion, newState } from "./setup.js";

/** @import { Question, Setup, State } from "./setup.js" */

export const DEMOS = /** @type {const} */ (["charge", "phishing", "anger", "lastLine"]);

/** @typedef {(typeof DEMOS)[number]} Demo */
/** @typedef {Record<Demo, { questions: Partial<Question>[], states: Partial<State>[] }>} Demos */

/**
 * Its keys are the same each time, so that its results are still there when it is opened again.
 * @param {Demo} demo
 * @param {Language} language
 * @returns {Setup}
 */
export function demoSetup(demo, language) {
  const { questions, states } = { en, ko }[language][demo];
  const key = (/** @type {number} */ index) => `${demo}.${language}.${index}`;
  return {
    questions: questions.map((it, index) => newQuestion({ key: key(index), ...it })),
    states: states.map((it, index) => newState({ key: key(index), ...it })),
  };
}
