import { Button, IconButton } from "../../components/button.js";
import { Field } from "../../components/form.js";
import { t } from "../../i18n/index.js";
import { html } from "../../lib/preact.js";
import { binder, useList } from "./editing.js";
import { NO_OPTION } from "./setup.js";

/** @import { Option, Question, questionFaults } from "./setup.js" */

const TYPES = /** @type {const} */ (["choice", "score", "noul"]);
const LEAST_OPTIONS = 2;

/**
 * @param {{
 *   type: "choice" | "score",
 *   options: Option[],
 *   faults?: string[],
 *   onChange: (options: Option[]) => void,
 * }} props
 */
function Options({ type, options, faults = [], onChange }) {
  const list = useList(options, onChange, { start: "li > :first-child input", adder: ".adder" });
  /** @type {(option: Option, index: number) => View} */
  const row = (option, index) => {
    const [bind, error] = [binder(option, list.replacer(index)), faults[index]];
    // Levels count from 0, as a score does.
    const number = type === "score" ? index : index + 1;
    const name = t(`options.${type}`, { number });
    return html`
      <li>
        ${
          type === "score"
            ? html`<${Field} label=${name} error=${error} ...${bind("text")} />`
            : html`
                <${Field} label=${name} error=${error} ...${bind("label")} />
                <${Field} label=${t("options.text", { number })} ...${bind("text")} />
              `
        }
        <${IconButton}
          icon="close"
          label=${t("playground.remove", { name })}
          inactive=${options.length <= LEAST_OPTIONS}
          onClick=${list.remover(index)}
        />
      </li>
    `;
  };
  return html`
    <div ref=${list.ref} class="options">
      ${type === "score" && html`<p class="hint">${t("options.order")}</p>`}
      <ul>
        ${options.map(row)}
      </ul>
      <${Button} look="small adder" icon="plus" onClick=${() => list.add(NO_OPTION)}>
        ${t(`options.add.${type}`)}
      <//>
    </div>
  `;
}

/**
 * @param {{
 *   question: Question,
 *   faults?: ReturnType<typeof questionFaults>,
 *   onChange: (question: Question) => void,
 * }} props
 */
export function QuestionForm({ question, faults, onChange }) {
  const { type, options } = question;
  const bind = binder(question, onChange);
  return html`
    <div class="question-form">
      <div class="question-fields">
        <${Field}
          name="instructions"
          label=${t("questions.instructions")}
          error=${faults?.instructions}
          ...${bind("instructions")}
        />
        <${Field}
          label=${t("questions.type")}
          options=${TYPES.map((it) => [it, t(`type.${it}`)])}
          ...${bind("type")}
        />
        <${Field} label=${t("questions.id")} error=${faults?.id} ...${bind("id")} />
      </div>
      ${
        type !== "noul" &&
        html`
          <${Options}
            type=${type}
            options=${options}
            faults=${faults?.options}
            onChange=${(/** @type {Option[]} */ options) => onChange({ ...question, options })}
          />
        `
      }
    </div>
  `;
}
