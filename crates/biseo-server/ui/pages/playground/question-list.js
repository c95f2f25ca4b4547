import { Button, IconButton } from "../../components/button.js";
import { Badge } from "../../components/feedback.js";
import { Icon } from "../../components/icon.js";
import { t } from "../../i18n/index.js";
import { revealControls } from "../../lib/format.js";
import { html, useLayoutEffect, useState } from "../../lib/preact.js";
import { compare } from "./comparison.js";
import { useList } from "./editing.js";
import { QuestionForm } from "./question-form.js";
import { freeName, newQuestion, questionFaults } from "./setup.js";

/** @import { Column } from "./comparison.js" */
/** @import { Question } from "./setup.js" */

/**
 * All answers in one line, as a phone has no room to show the states side by side.
 * @param {{ answers: ReturnType<typeof compare> }} props
 */
function Overview({ answers }) {
  if (answers.length === 0) return null;
  return html`
    <ul class="overview" aria-label=${t("playground.answers")}>
      ${answers.map(
        ({ name, label, flips }) => html`
          <li class="tone-${flips ? "caution" : "neutral"}">
            ${flips && html`<${Icon} name="flip" />`}
            <span>${`${revealControls(name)}: `}<strong>${revealControls(label)}</strong></span>
            ${flips && html`<span class="visually-hidden">${` (${t("answer.flips")})`}</span>`}
          </li>
        `,
      )}
    </ul>
  `;
}

/**
 * @param {{
 *   question: Question,
 *   faults?: ReturnType<typeof questionFaults>,
 *   columns: Column[],
 *   onChange: (question: Question) => void,
 *   onRemove: false | (() => void),
 * }} props
 */
function QuestionRow({ question, faults, columns, onChange, onRemove }) {
  const { id, type, instructions } = question;
  const [wasOpened, setOpened] = useState(!instructions);
  const isFaulty = Object.values(faults ?? {})
    .flat()
    .some(Boolean);
  // A fault opens the form, and mending it must not close it again.
  useLayoutEffect(() => void (isFaulty && setOpened(true)), [isFaulty]);
  const open = wasOpened || isFaulty;
  return html`
    <li class="question">
      <div class="question-head">
        <button type="button" aria-expanded=${open} onClick=${() => setOpened(!open)}>
          <${Icon} name="chevron" />
          <span>${revealControls(instructions.trim() || id)}</span>
          <${Badge}>${t(`type.${type}`)}<//>
        </button>
        <${Overview} answers=${compare(question, columns)} />
        <${IconButton}
          look="quiet small"
          icon="trash"
          label=${t("playground.remove", { name: id })}
          inactive=${!onRemove}
          onClick=${onRemove}
        />
      </div>
      ${open && html`<${QuestionForm} question=${question} faults=${faults} onChange=${onChange} />`}
    </li>
  `;
}

/**
 * `strict` shows their faults.
 * @param {{
 *   questions: Question[],
 *   columns: Column[],
 *   strict: boolean,
 *   onChange: (questions: Question[]) => void,
 * }} props
 */
export function QuestionList({ questions, columns, strict, onChange }) {
  const list = useList(questions, onChange, {
    start: "[name=instructions]",
    adder: ".toolbar .button",
  });
  const ids = questions.map((it) => it.id.trim());
  const add = () => list.add(newQuestion({ id: freeName((number) => `q${number}`, ids) }));
  return html`
    <section ref=${list.ref} class="playground-part" aria-label=${t("questions.title")}>
      <div class="toolbar">
        <h2>${t("questions.title")}</h2>
        <${Button} look="small" icon="plus" onClick=${add}>${t("questions.add")}<//>
      </div>
      <ul class="questions">
        ${questions.map(
          (question, index) => html`
            <${QuestionRow}
              key=${question.key}
              question=${question}
              faults=${strict ? questionFaults(question, questions) : undefined}
              columns=${columns}
              onChange=${list.replacer(index)}
              onRemove=${questions.length > 1 && list.remover(index)}
            />
          `,
        )}
      </ul>
    </section>
  `;
}
