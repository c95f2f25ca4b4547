import { Button } from "../components/button.js";
import { Badge } from "../components/feedback.js";
import { t } from "../i18n/index.js";
import { plain } from "../lib/json.js";
import { html, useMemo, useState } from "../lib/preact.js";
import { fieldsOf, findCollection, labelOf, valueOf } from "./wording.js";

/** Up to this many records are all shown. Of more, a sample is. */
const FEW = 10;
const SAMPLE = 3;
const SHOWN_PER_CLICK = 50;
/** A longer value that stays the same is shown once, across both columns. */
const REPEATED_CHARS = 100;
const TONES = /** @type {const} */ ({ added: "good", changed: "accent", deleted: "bad" });

/** @typedef {keyof typeof TONES} Kind */

/**
 * @param {Api.Change} change
 * @returns {Kind}
 */
function kindOf({ before, after }) {
  if (!before) return "added";
  return after ? "changed" : "deleted";
}

/** @param {{ collection?: Api.Collection, change: Api.Change }} props */
function FieldTable({ collection, change }) {
  const isUpdate = kindOf(change) === "changed";
  const rows = fieldsOf(collection, [change.after, change.before]).map((name) => {
    const [before, after] = [change.before, change.after].map((it) =>
      valueOf(collection, it, name),
    );
    // The stored values are compared, since two of them may read the same.
    const differs = isUpdate && plain(change.before?.[name]) !== plain(change.after?.[name]);
    const isShared = isUpdate && (after?.length ?? 0) > REPEATED_CHARS;
    const values = differs
      ? html`
          <td>${before === undefined ? t("change.none") : html`<del>${before}</del>`}</td>
          <td>${after === undefined ? t("change.none") : html`<ins>${after}</ins>`}</td>
        `
      : html`
          ${isUpdate && !isShared && html`<td>${before}</td>`}
          <td colspan=${isShared ? 2 : undefined}>${after ?? before}</td>
        `;
    return html`
      <tr class=${differs ? "differs" : ""}>
        <th scope="row">${labelOf(collection, name)}</th>
        ${values}
      </tr>
    `;
  });
  return html`
    <table class="fields ${kindOf(change)}">
      ${
        isUpdate &&
        html`
          <thead>
            <tr>
              <th scope="col">${t("change.field")}</th>
              <th scope="col">${t("change.before")}</th>
              <th scope="col">${t("change.after")}</th>
            </tr>
          </thead>
        `
      }
      <tbody>
        ${rows}
      </tbody>
    </table>
  `;
}

/** @param {{ agent: string, change: Api.Change }} props */
function ChangeView({ agent, change }) {
  const collection = findCollection(agent, change.collection);
  const kind = kindOf(change);
  return html`
    <div class="change">
      <div class="change-head">
        <strong>${labelOf(collection, change.collection)}</strong>
        <${Badge} tone=${TONES[kind]}>${t(`change.${kind}`)}<//>
        <code class="id">${change.id}</code>
      </div>
      ${
        change.hidden
          ? html`<p class="muted">${t("change.hidden")}</p>`
          : html`<${FieldTable} collection=${collection} change=${change} />`
      }
    </div>
  `;
}

/** @param {{ changes: Api.Change[] }} props */
function Totals({ changes }) {
  const counts = useMemo(() => {
    const counts = { added: 0, changed: 0, deleted: 0 };
    for (const change of changes) counts[kindOf(change)] += 1;
    return counts;
  }, [changes]);
  const kinds = /** @type {Kind[]} */ (Object.keys(TONES)).filter((kind) => counts[kind]);
  /** @param {Kind} kind */
  const badge = (kind) => {
    const label = t(`change.${kind}`);
    const text = kinds.length > 1 ? `${label} ${counts[kind].toLocaleString()}` : label;
    return html`<${Badge} tone=${TONES[kind]}>${text}<//>`;
  };
  return html`
    <p class="change-totals">
      <strong>${t("change.total", { count: changes.length })}</strong>
      ${kinds.map(badge)}
    </p>
  `;
}

/**
 * Records before and after, with more on demand. `folded` shows a long list's totals alone.
 * @param {{ agent: string, changes: Api.Change[], folded?: boolean }} props
 */
export function ChangeList({ agent, changes, folded }) {
  const [asked, setAsked] = useState(0);
  const shown = asked || (changes.length <= FEW ? FEW : folded ? 0 : SAMPLE);
  const left = changes.length - shown;
  const count = Math.min(left, SHOWN_PER_CLICK);
  return html`
    <div class="changes">
      ${changes.length > 1 && html`<${Totals} changes=${changes} />`}
      ${changes
        .slice(0, shown)
        .map((change) => html`<${ChangeView} agent=${agent} change=${change} />`)}
      ${
        left > 0 &&
        html`
          <${Button} look="small" onClick=${() => setAsked(shown + count)}>
            ${t(count < left ? "change.more" : "change.rest", { count, left })}
          <//>
        `
      }
    </div>
  `;
}
