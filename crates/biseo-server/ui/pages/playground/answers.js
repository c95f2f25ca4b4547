import { Button } from "../../components/button.js";
import { Badge } from "../../components/feedback.js";
import { Probabilities } from "../../components/probabilities.js";
import { t } from "../../i18n/index.js";
import { revealControls } from "../../lib/format.js";
import { html, useState } from "../../lib/preact.js";
import { chancesOf } from "./comparison.js";
import { CutQuestion, Reading, Removed } from "./reading.js";

/** @import { Answered } from "./ask.js" */
/** @import { Question } from "./setup.js" */

/**
 * Which part of the state an answer rests on, if not on all of it.
 * @param {Api.Answer} answer
 */
function partText({ dropped, window }) {
  if (dropped) return t("answer.dropped", { count: dropped.token_end - dropped.token_start });
  if (!window) return "";
  return t("answer.window", {
    number: window.index + 1,
    all: window.count,
    count: window.agreeing,
  });
}

/**
 * @param {{
 *   question: Question,
 *   prediction: Api.Prediction,
 *   tone: Tone,
 *   flips: boolean,
 *   shown: boolean,
 *   onShow: () => void,
 * }} props
 */
function Answer({ question, prediction, tone, flips, shown, onShow }) {
  const id = question.id.trim();
  const answer = prediction.answers[id];
  const part = partText(answer);
  const figures = [
    answer.type === "score" && t("answer.score", { score: answer.score.toFixed(2) }),
    t("answer.confidence", { confidence: answer.confidence.toFixed(2) }),
  ];
  return html`
    <li class="finding ${flips ? "flips" : ""}">
      <div class="finding-head">
        <h4>${revealControls(question.instructions)}</h4>
        ${flips && html`<${Badge} tone="caution" icon="flip">${t("answer.flips")}<//>`}
      </div>
      <${Probabilities} chances=${chancesOf(question, prediction)} tone=${tone} />
      <div class="finding-foot">
        <span class="hint">${figures.filter(Boolean).join(" · ")}</span>
        ${
          part &&
          html`
            <${Button} look="quiet small" icon="search" aria-pressed=${shown} onClick=${onShow}>
              ${part}
            <//>
          `
        }
      </div>
      <${CutQuestion} cut=${answer.question_cut} collapse=${prediction.usage.options?.[id]} />
    </li>
  `;
}

/**
 * One state's answers, and what was read for them.
 * @param {{
 *   questions: Question[],
 *   answered: Answered,
 *   stale: boolean,
 *   flips: (question: Question) => boolean,
 * }} props
 */
export function Answers({ questions, answered: { prediction, text, removed }, stale, flips }) {
  const [chosen, setChosen] = useState("");
  const { answers, usage, engine } = prediction;
  // Each question leaves its own room for the state and has its own window, so one is shown.
  const partial = questions.filter((it) => partText(answers[it.id.trim()]));
  const shown = partial.find((it) => it.key === chosen) ?? partial[0];
  const tokens = [
    t("answer.stateTokens", { count: usage.state_tokens }),
    t("trace.tokens", { input: usage.input_tokens, output: usage.output_tokens }),
  ];
  return html`
    <ul class="findings" aria-label=${t("playground.answers")}>
      ${questions.map(
        (question) => html`
          <${Answer}
            question=${question}
            prediction=${prediction}
            tone=${stale ? "neutral" : flips(question) ? "caution" : "accent"}
            flips=${flips(question)}
            shown=${question === shown}
            onShow=${() => setChosen(question.key)}
          />
        `,
      )}
    </ul>
    ${shown && html`<${Reading} text=${text} answer=${answers[shown.id.trim()]} />`}
    ${removed && html`<${Removed} parts=${removed} />`}
    <div class="hint usage">
      <p><code>${engine}</code></p>
      <p>${tokens.join(" · ")}</p>
    </div>
  `;
}
