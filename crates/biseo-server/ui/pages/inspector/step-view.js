import { Warnings } from "../../changes/warnings.js";
import { IconButton } from "../../components/button.js";
import { Badge } from "../../components/feedback.js";
import { Icon } from "../../components/icon.js";
import { JsonView } from "../../components/json-view.js";
import { t } from "../../i18n/index.js";
import { withWeekday } from "../../lib/format.js";
import { html, useState } from "../../lib/preact.js";
import { AssessmentDetails } from "./assessment.js";
import { CallDetails } from "./call-details.js";
import { toneOf } from "./tone.js";

/** @type {Record<Api.Step["type"], import("../../components/icon.js").IconName>} */
const ICONS = {
  start: "user",
  model: "model",
  sent_back: "undo",
  intent: "arrow",
  call: "tool",
  decision: "done",
  assessment: "fork",
  trimmed: "info",
  reply: "chat",
};

/**
 * "2026-07-08 (Wed) 09:00 Asia/Seoul": the user's own clock, not the browser's.
 * @param {string} askedAt
 */
function wallClock(askedAt) {
  const zone = /\[(.+)\]/.exec(askedAt)?.[1] ?? "";
  return `${withWeekday(askedAt.slice(0, 10))} ${askedAt.slice(11, 16)} ${zone}`;
}

/** @param {string | null} text */
const quote = (text) => text && html`<p class="step-text">${text}</p>`;

/**
 * What stands beside a step's name, and what under it.
 * @param {string} agent
 * @param {Api.Step} step
 * @returns {{ beside?: View, under?: View }}
 */
function describe(agent, step) {
  switch (step.type) {
    case "start":
      return {
        under: html`
          ${quote(step.text ?? t(`input.${step.input}`))}
          <p class="hint">${t("trace.askedAt", { at: wallClock(step.asked_at) })}</p>
        `,
      };
    case "model": {
      const { input, output } = step.usage;
      const tools = (step.calls ?? []).map((it) => it.tool).join(", ");
      const facts = [
        tools && t("trace.proposes", { tools }),
        input + output > 0 && t("trace.tokens", { input, output }),
      ].filter(Boolean);
      return {
        beside: html`<code class="truncate">${step.model}</code>`,
        under: html`
          ${quote(step.text)}${facts.length > 0 && html`<p class="hint">${facts.join(" · ")}</p>`}
        `,
      };
    }
    case "call": {
      const outcome = step.refused_by === "question" ? "asked" : step.outcome;
      return {
        beside: html`
          <code class="truncate">${step.tool}</code>
          <${Badge} tone=${toneOf(step)}> ${t(`outcome.${outcome}`)} <//>
        `,
        under: html`<${CallDetails} agent=${agent} call=${step} />`,
      };
    }
    case "decision":
      return {
        beside: html`<${Badge} tone=${toneOf(step)}>${t(`verdict.${step.verdict}`)}<//>`,
        under: quote(step.summary),
      };
    case "assessment":
      return {
        beside: html`
          <code class="truncate">${step.name}</code>
          <${Badge} tone=${toneOf(step)}>${t(`ruling.${step.ruling}`)}<//>
        `,
        under: html`<${AssessmentDetails} step=${step} />`,
      };
    case "sent_back":
      return { under: quote(step.reason) };
    case "intent":
      return {
        beside: html`<code class="truncate">${step.tool}</code>`,
      };
    case "trimmed":
      return { under: quote(t("trace.trimmed", { from: step.from })) };
    case "reply":
      return {
        under: html`${quote(step.text)}${step.doubt && html`<p class="muted">${step.doubt}</p>`}`,
      };
    default:
      return {};
  }
}

/** @param {{ agent: string, step: Api.Step }} props */
export function StepView({ agent, step }) {
  const [raw, setRaw] = useState(false);
  const { beside, under } = describe(agent, step);
  return html`
    <li class="step ${step.type}-step">
      <span class="step-mark tone-${toneOf(step)}"
        ><${Icon} name=${ICONS[step.type] ?? "info"}
      /></span>
      <div class="step-head">
        <strong>${t(`step.${step.type}`)}</strong>
        ${beside}
        <span class="id">${`#${step.seq}`}</span>
        <${IconButton}
          look="quiet small"
          icon="braces"
          label=${t("trace.raw")}
          aria-pressed=${raw}
          onClick=${() => setRaw(!raw)}
        />
      </div>
      <div class="step-body">
        ${
          raw
            ? html`<${JsonView} value=${step} />`
            : html`
                ${under}
                <${Warnings} warnings=${step.warnings} />
              `
        }
      </div>
    </li>
  `;
}
