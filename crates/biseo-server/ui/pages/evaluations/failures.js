import { t } from "../../i18n/index.js";
import { revealControls } from "../../lib/format.js";
import { h, html } from "../../lib/preact.js";

/** A field with a plain value, in a fault's line: `start_time: "16:00"`. */
const FIELD = /(?<=[{ ])([^\s{"]+: (?:"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*|true|false|null))/;

/** @param {string} field */
const nameOf = (field) => field.slice(0, field.indexOf(":"));

/**
 * One side of a fault. A field is marked where the other side has it too, but never with this value.
 * @param {{ side: "expected" | "actual", lines: string[], others: string[] }} props
 */
function Side({ side, lines, others }) {
  const fields = others.flatMap((it) => it.split(FIELD).filter((_, index) => index % 2));
  const names = new Set(fields.map(nameOf));
  const values = new Set(fields.map((it) => it.toLowerCase()));
  /** @type {(piece: string, index: number) => View} */
  const draw = (piece, index) => {
    const differs = index % 2 && names.has(nameOf(piece)) && !values.has(piece.toLowerCase());
    return differs ? h("mark", null, revealControls(piece)) : revealControls(piece);
  };
  return html`
    <div class="${side} tone-${side === "expected" ? "good" : "bad"}">
      <dt>${t(`cases.${side}`)}</dt>
      ${lines.map((line) => html`<dd class="mono">${line.split(FIELD).map(draw)}</dd>`)}
      ${lines.length === 0 && html`<dd class="hint">${t("change.none")}</dd>`}
    </div>
  `;
}

/** @param {Api.Fault} props */
function Fault({ message, expected, actual }) {
  return html`
    <p class="fault-message" lang="en">${revealControls(message)}</p>
    ${
      expected.length + actual.length > 0 &&
      html`
        <dl class="fault-sides">
          <${Side} side="expected" lines=${expected} others=${actual} />
          <${Side} side="actual" lines=${actual} others=${expected} />
        </dl>
      `
    }
  `;
}

/**
 * Each way in which the trials failed, once, under a heading that begins with `children`.
 * @param {{ trials: Api.Trial[], children?: View }} props
 */
export function Failures({ trials, children }) {
  /** @type {Map<string, Api.Trial & { numbers: number[] }>} */
  const ways = new Map();
  trials.forEach(({ faults, trace }, index) => {
    const key = JSON.stringify([faults, trace]);
    const numbers = [...(ways.get(key)?.numbers ?? []), index + 1];
    if (faults.length > 0) ways.set(key, { faults, trace, numbers });
  });
  return [...ways.values()].map(
    ({ faults, trace, numbers }) => html`
      <div class="failure">
        <h3>
          ${children}
          <span>${t("cases.trials", { count: numbers.length, numbers: numbers.join(", ") })}</span>
        </h3>
        ${faults.map((it) => html`<${Fault} ...${it} />`)}
        <ol class="failure-trace" aria-label=${t("inspector.trace")}>
          ${trace.map(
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
      </div>
    `,
  );
}
