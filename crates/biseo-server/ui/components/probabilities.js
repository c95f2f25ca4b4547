import { formatPercent, revealControls } from "../lib/format.js";
import { html } from "../lib/preact.js";

/** @typedef {{ label: string, share: number }} Chance */

/**
 * The first of the greatest, as the server has it.
 * @param {Chance[]} chances
 */
export function likeliest(chances) {
  return chances.reduce((best, it) => (it.share > best.share ? it : best), chances[0]);
}

/**
 * A bar for each option of a decision.
 * @param {{ chances: Chance[], tone?: Tone }} props
 */
export function Probabilities({ chances, tone = "accent" }) {
  const best = likeliest(chances);
  return html`
    <dl class="probabilities tone-${tone}">
      ${chances.map(
        (it) => html`
          <div class=${it === best ? "likeliest" : undefined}>
            <dt>${revealControls(it.label)}</dt>
            <dd>
              <span class="probability-track">
                <span style=${{ width: `${100 * it.share}%` }} />
              </span>
              <span class="probability-text">${formatPercent(it.share)}</span>
            </dd>
          </div>
        `,
      )}
    </dl>
  `;
}
