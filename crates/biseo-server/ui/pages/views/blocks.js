// The cards and lists of a view. All of their text comes from the agent, and stays text.

import { Button } from "../../components/button.js";
import { Badge } from "../../components/feedback.js";
import { revealControls } from "../../lib/format.js";
import { html, useState } from "../../lib/preact.js";
import { href, navigate } from "../../lib/router.js";
import { CallDialog } from "./call-dialog.js";

/** @typedef {(button: Api.ViewButton, item: Api.Item) => void} Press */

/** @type {Record<Api.ViewTone, Tone>} */
export const TONES = {
  plain: "accent",
  good: "good",
  waiting: "caution",
  bad: "bad",
  faded: "neutral",
};
/** @type {Partial<Record<Api.ViewTone, string>>} */
const LOOKS = { good: "primary", bad: "danger" };

/**
 * What a button does, and the dialog that it opens. The dialog outlives the item that had the button.
 * @param {() => void} onChange
 */
export function useButtons(onChange) {
  const [open, setOpen] = useState(
    /** @type {{ agent: Api.Agent, button: Api.ViewButton, item: Api.Item } | null} */ (null),
  );
  /** @type {(agent: Api.Agent) => Press} */
  const pressFor = (agent) => (button, item) => {
    const { target } = button;
    if (target.kind === "records") navigate(href("records", agent.name, target.collection));
    else if (target.kind === "documents") navigate(href("documents", agent.name));
    else setOpen({ agent, button, item });
  };
  const dialog =
    open && html`<${CallDialog} ...${open} onChange=${onChange} onClose=${() => setOpen(null)} />`;
  return { pressFor, dialog };
}

/** @param {{ item: Api.Item }} props */
function ItemBadge({ item: { badge, tone } }) {
  return badge && html`<${Badge} tone=${TONES[tone]}>${badge}<//>`;
}

/** @param {{ item: Api.Item }} props */
export function Lines({ item }) {
  return (
    item.lines.length > 0 &&
    html`
      <div class="view-lines">
        ${item.lines.map((line) => html`<p class="item-text">${revealControls(line)}</p>`)}
      </div>
    `
  );
}

/** @param {{ item: Api.Item, size?: string, onPress: Press }} props */
export function Buttons({ item, size = "", onPress }) {
  return (
    item.buttons.length > 0 &&
    html`
      <div class="view-buttons">
        ${item.buttons.map((it) => html`<${Button} look="${LOOKS[it.tone] ?? ""} ${size}" onClick=${() => onPress(it, item)}>${it.label}<//>`)}
      </div>
    `
  );
}

/** @param {{ block: Api.Card, onPress: Press }} props */
export function Card({ block: { item, figures }, onPress }) {
  if (!item.title) return html`<${Buttons} item=${item} onPress=${onPress} />`;
  return html`
    <section class="view-card" aria-label=${item.title}>
      <h2>${revealControls(item.title)} <${ItemBadge} item=${item} /></h2>
      ${
        figures.length > 0 &&
        html`
          <dl class="figures">
            ${figures.map(
              ({ label, value }) =>
                html`<div>
                  <dt>${label}</dt>
                  <dd>${value}</dd>
                </div>`,
            )}
          </dl>
        `
      }
      <${Lines} item=${item} />
      <${Buttons} item=${item} onPress=${onPress} />
    </section>
  `;
}

/** @param {{ block: Api.ItemList, onPress: Press }} props */
export function ItemList({ block: { title, items, empty }, onPress }) {
  /** @param {Api.Item} item */
  const row = (item) => html`
    <li>
      <div class="item-main">
        <p class="view-title">
          <strong>${revealControls(item.title)}</strong> <${ItemBadge} item=${item} />
        </p>
        <${Lines} item=${item} />
      </div>
      <${Buttons} item=${item} size="small" onPress=${onPress} />
    </li>
  `;
  return html`
    <section class="view-list" aria-label=${title}>
      <h2>${title}</h2>
      ${
        items.length > 0
          ? html`<ul class="item-list">
              ${items.map(row)}
            </ul>`
          : html`<p class="muted">${empty}</p>`
      }
    </section>
  `;
}
