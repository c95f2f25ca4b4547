import { t } from "../../i18n/index.js";
import { formatDuration } from "../../lib/format.js";
import { html } from "../../lib/preact.js";
import { toneOf } from "./tone.js";

/**
 * Milliseconds with their fraction, which `Date.parse` would drop.
 * @param {string} at
 */
function preciseMs(at) {
  const fraction = /\.\d+/.exec(at)?.[0] ?? "";
  return Date.parse(at.replace(fraction, "")) + Number(`0${fraction}`) * 1000;
}

/**
 * When each step after the start ran, in milliseconds from the start. A step with no timing of its
 * own began when the one before it ended.
 * @param {Api.Step[]} steps
 */
export function spansOf(steps) {
  const origin = preciseMs(steps[0].at);
  const spans = steps.slice(1).map((step, index) => {
    const timing = step.type === "call" ? step.timing : undefined;
    const from = Math.max(0, preciseMs(timing?.started_at ?? steps[index].at) - origin);
    const to = Math.max(from, preciseMs(timing?.ended_at ?? step.at) - origin);
    return { step, from, to };
  });
  return { spans, total: Math.max(0, ...spans.map((it) => it.to)) };
}

/** @param {Api.Step} step */
function nameOf(step) {
  if (step.type === "call") return step.tool;
  if (step.type === "assessment") return step.name;
  return step.type === "model" ? step.model : t(`step.${step.type}`);
}

/** @param {{ steps: Api.Step[], note: View }} props */
export function Waterfall({ steps, note }) {
  const { spans, total } = spansOf(steps);
  if (spans.length === 0) return null;
  /** @param {number} ms */
  const share = (ms) => `${total ? (100 * ms) / total : 0}%`;
  return html`
    <div class="waterfall">
      <p>
        <strong>${t("trace.timing")}</strong>
        <span>${note}</span>
      </p>
      <ul aria-label=${t("trace.timing")}>
        ${spans.map(
          ({ step, from, to }) => html`
            <li>
              <span class="truncate">${nameOf(step)}</span>
              <span class="track">
                <span
                  class="bar tone-${toneOf(step)}"
                  style=${{ left: share(from), width: share(to - from) }}
                />
              </span>
              <span class="duration">${formatDuration(to - from)}</span>
            </li>
          `,
        )}
      </ul>
    </div>
  `;
}
