import { Badge } from "../../components/feedback.js";
import { t } from "../../i18n/index.js";
import { revealControls } from "../../lib/format.js";
import { html } from "../../lib/preact.js";
import { Fault } from "./fault.js";

/**
 * Whether there is anything to say of it. One that passed may still have proposed a wrong write.
 * @param {Api.Trial} trial
 */
export function wentWrong({ faults, wrong_proposals }) {
  return faults.length + wrong_proposals.length > 0;
}

/** @param {{ lines: string[] }} props */
function WrongProposals({ lines }) {
  if (lines.length === 0) return null;
  return html`
    <dl class="fault-sides">
      <div class="wrong-proposals tone-caution">
        <dt>${t("figure.wrong_writes_proposed")}</dt>
        ${lines.map((line) => html`<dd class="mono">${revealControls(line)}</dd>`)}
      </div>
    </dl>
  `;
}

/** @param {{ lines: Api.TraceLine[] }} props */
function Trace({ lines }) {
  if (lines.length === 0) return null;
  return html`
    <ol class="failure-trace" aria-label=${t("inspector.trace")}>
      ${lines.map(
        ({ kind, text }) => html`
          <li>
            <span class="hint">${t(`line.${kind}`)}</span>
            <span class=${kind === "call" || kind === "change" ? "mono" : undefined}>
              ${revealControls(text)}
            </span>
          </li>
        `,
      )}
    </ol>
  `;
}

/**
 * Each way in which the trials went wrong, once, under a heading that begins with `children`.
 * @param {{ trials: Api.Trial[], children?: View }} props
 */
export function Failures({ trials, children }) {
  /** @type {Map<string, Api.Trial & { numbers: number[] }>} */
  const ways = new Map();
  trials.forEach((trial, index) => {
    const key = JSON.stringify([trial.faults, trial.wrong_proposals, trial.trace]);
    const numbers = [...(ways.get(key)?.numbers ?? []), index + 1];
    if (wentWrong(trial)) ways.set(key, { ...trial, numbers });
  });
  return [...ways.values()].map(
    ({ faults, aborted, wrong_proposals, trace, numbers }) => html`
      <div class="failure">
        <h3>
          ${children}
          <span>${t("cases.trials", { count: numbers.length, numbers: numbers.join(", ") })}</span>
          ${aborted && html`<${Badge} tone="caution" icon="alert">${t("cases.aborted")}<//>`}
          ${faults.length === 0 && html`<${Badge} tone="good">${t("cases.passed")}<//>`}
        </h3>
        ${aborted && html`<p class="muted">${t("cases.abortedText")}</p>`}
        ${faults.map((it) => html`<${Fault} ...${it} />`)}
        <${WrongProposals} lines=${wrong_proposals} />
        <${Trace} lines=${trace} />
      </div>
    `,
  );
}
