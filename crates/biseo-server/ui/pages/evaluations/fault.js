import { t } from "../../i18n/index.js";
import { revealControls } from "../../lib/format.js";
import { h, html } from "../../lib/preact.js";

/** A field with a plain value, in a fault's line: `start_time: "16:00"`. */
const FIELD = /(?<=[{ ])([^\s{"]+: (?:"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*|true|false|null))/;
const STRUCTURE = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\]]|, /g;

/** @param {string} field */
const nameOf = (field) => field.slice(0, field.indexOf(":"));

/**
 * A line in pieces, of which every second is a field of its record, whatever its value.
 * @param {string} line
 */
function splitRecord(line) {
  const cuts = [0];
  let depth = 0;
  for (const { 0: token, index } of line.matchAll(STRUCTURE)) {
    if ("{[".includes(token) && depth++ === 0) cuts.push(index + 1);
    if ("}]".includes(token) && --depth === 0) cuts.push(index);
    if (token === ", " && depth === 1) cuts.push(index, index + token.length);
  }
  return cuts.map((start, index) => line.slice(start, cuts[index + 1]));
}

/**
 * For a fault that names no fields, as of an action: whether the other side has a field too, but
 * never with this value.
 * @param {string[]} others
 */
function differsFrom(others) {
  const fields = others.flatMap((it) => it.split(FIELD).filter((_, index) => index % 2));
  const names = new Set(fields.map(nameOf));
  const values = new Set(fields.map((it) => it.toLowerCase()));
  return (/** @type {string} */ field) =>
    names.has(nameOf(field)) && !values.has(field.toLowerCase());
}

/**
 * One side of a fault, with the fields that differ marked.
 * @param {{ side: "expected" | "actual", lines: string[], others: string[], fields: string[] }} props
 */
function Side({ side, lines, others, fields }) {
  const isNamed = (/** @type {string} */ field) => fields.includes(nameOf(field));
  const differs = fields.length > 0 ? isNamed : differsFrom(others);
  /** @param {string} line */
  const draw = (line) =>
    (fields.length > 0 ? splitRecord(line) : line.split(FIELD)).map((piece, index) =>
      index % 2 && differs(piece) ? h("mark", null, revealControls(piece)) : revealControls(piece),
    );
  return html`
    <div class="${side} tone-${side === "expected" ? "good" : "bad"}">
      <dt>${t(`cases.${side}`)}</dt>
      ${lines.map((line) => html`<dd class="mono">${draw(line)}</dd>`)}
      ${lines.length === 0 && html`<dd class="hint">${t("change.none")}</dd>`}
    </div>
  `;
}

/** @param {Api.Fault} props */
export function Fault({ message, expected, actual, fields }) {
  return html`
    <p class="fault-message" lang="en">${revealControls(message)}</p>
    ${
      expected.length + actual.length > 0 &&
      html`
        <dl class="fault-sides">
          <${Side} side="expected" lines=${expected} others=${actual} fields=${fields} />
          <${Side} side="actual" lines=${actual} others=${expected} fields=${fields} />
        </dl>
      `
    }
  `;
}
