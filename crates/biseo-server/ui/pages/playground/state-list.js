import { Button } from "../../components/button.js";
import { Badge, ProblemNotice } from "../../components/feedback.js";
import { t } from "../../i18n/index.js";
import { html } from "../../lib/preact.js";
import { Answers } from "./answers.js";
import { compare } from "./comparison.js";
import { useList } from "./editing.js";
import { freeName, nameOf, newState } from "./setup.js";
import { StateForm } from "./state-form.js";

/** @import { Column } from "./comparison.js" */
/** @import { Runner } from "./runner.js" */
/** @import { Question, Setup, State } from "./setup.js" */

/** @param {{ state: State, questions: Question[], runner: Runner, columns: Column[] }} props */
function Outcome({ state, questions, runner, columns }) {
  const place = runner.value.queue.indexOf(state.key);
  const result = runner.resultOf(state, questions);
  if (place === 0)
    return html`<p class="working"><span class="spinner" />${t("states.running")}</p>`;
  if (place > 0) return html`<p class="muted">${t("states.queued")}</p>`;
  if (!result) return html`<p class="muted">${t("states.notRun")}</p>`;

  /** @param {Question} question */
  const flips = (question) =>
    !result.stale && compare(question, columns).some((it) => it.key === state.key && it.flips);
  return html`
    ${result.stale && html`<${Badge} tone="caution" icon="edit">${t("states.stale")}<//>`}
    <${ProblemNotice} problem=${result.problem} />
    ${result.answered && html`<${Answers} ...${result} flips=${flips} />`}
  `;
}

/**
 * Each state with its answers, side by side.
 * @param {{
 *   setup: Setup,
 *   runner: Runner,
 *   columns: Column[],
 *   strict: boolean,
 *   onChange: (states: State[]) => void,
 * }} props
 */
export function StateList({ setup: { questions, states }, runner, columns, strict, onChange }) {
  const list = useList(states, onChange, { start: "textarea", adder: ".toolbar .button" });
  const names = states.map(nameOf);
  const add = () =>
    list.add(newState({ name: freeName((number) => t("states.numbered", { number }), names) }));
  return html`
    <section ref=${list.ref} class="playground-part" aria-label=${t("states.title")}>
      <div class="toolbar">
        <h2>${t("states.title")}</h2>
        <${Button} look="small" icon="plus" onClick=${add}>${t("states.add")}<//>
      </div>
      <div class="states">
        ${states.map(
          (state, index) => html`
            <section key=${state.key} class="state" aria-label=${names[index]}>
              <h3 class="visually-hidden">${names[index]}</h3>
              <${StateForm}
                state=${state}
                strict=${strict}
                onChange=${list.replacer(index)}
                onRemove=${states.length > 1 && list.remover(index)}
              />
              <div class="state-outcome">
                <${Outcome}
                  state=${state}
                  questions=${questions}
                  runner=${runner}
                  columns=${columns}
                />
              </div>
            </section>
          `,
        )}
      </div>
    </section>
  `;
}
