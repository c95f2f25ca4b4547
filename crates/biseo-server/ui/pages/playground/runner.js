import { t } from "../../i18n/index.js";
import { asProblem } from "../../lib/api.js";
import { Store } from "../../lib/store.js";
import { announce } from "../../state/announcer.js";
import { ask, signatureOf } from "./ask.js";

/** @import { Question, Setup, State } from "./setup.js" */

/**
 * @typedef {object} Result
 * @property {string} signature
 * @property {Question[]} questions As they were asked.
 * @property {import("./ask.js").Answered} [answered]
 * @property {import("../../lib/api.js").Problem} [problem]
 */

/**
 * @typedef {object} RunnerState
 * @property {Record<string, Result>} results By the key of their state.
 * @property {string[]} queue The keys of the states that are left, the running one first.
 * @property {number} total How many the run began with.
 */

/**
 * Asks about one state after another, as an engine may need all of the server's cores for each.
 * @extends {Store<RunnerState>}
 */
export class Runner extends Store {
  /** @type {AbortController | undefined} */
  #running;

  constructor() {
    super({ results: {}, queue: [], total: 0 });
  }

  /**
   * A state's result, and whether it or a question has been edited since.
   * @param {State} state
   * @param {Question[]} questions
   */
  resultOf(state, questions) {
    /** @type {Result | undefined} */
    const result = this.value.results[state.key];
    return result && { ...result, stale: result.signature !== signatureOf(state, questions) };
  }

  /**
   * Asks about the states that lack an answer that still holds, or else about all again.
   * @param {Setup} setup
   */
  async run({ questions, states }) {
    const { signal } = (this.#running = new AbortController());
    const lacking = states.filter((state) => {
      const result = this.resultOf(state, questions);
      return !result?.answered || result.stale;
    });
    const wanted = lacking.length > 0 ? lacking : states;
    this.patch({ queue: wanted.map((it) => it.key), total: wanted.length });
    for (const state of wanted) {
      const outcome = await ask(state, questions, signal).then(
        (answered) => ({ answered }),
        (error) => ({ problem: asProblem(error) }),
      );
      if (signal.aborted) return;
      const result = { signature: signatureOf(state, questions), questions, ...outcome };
      const { results, queue } = this.value;
      this.patch({ results: { ...results, [state.key]: result }, queue: queue.slice(1) });
    }
    announce(t("playground.finished"));
  }

  stop = () => {
    this.#running?.abort();
    this.patch({ queue: [] });
  };
}
