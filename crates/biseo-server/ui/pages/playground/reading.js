// What an engine read, and what it did not.

import { t } from "../../i18n/index.js";
import { revealControls } from "../../lib/format.js";
import { useElement } from "../../lib/hooks.js";
import { h, html, useLayoutEffect, useMemo } from "../../lib/preact.js";

/** How much of the box shows the text before the place that it is scrolled to. */
const LEAD = 0.4;

/**
 * The state's text, with what was dropped shaded, or else the window that decided marked.
 * @param {{ text: string, answer: Api.Answer }} props
 */
export function Reading({ text, answer: { dropped, window } }) {
  const { start = 0, end = 0 } = dropped ?? window ?? {};
  const [before, within, after] = useMemo(() => {
    // The server counts code points, and a string's own indexes do not.
    const all = [...text];
    const pieces = [all.slice(0, start), all.slice(start, end), all.slice(end)];
    return pieces.map((it) => revealControls(it.join("")));
  }, [text, start, end]);

  const box = useElement();
  useLayoutEffect(() => {
    const [element, mark] = [box.current, box.current?.querySelector("mark")];
    if (!element || !mark) return;
    // A list of turns loses its start, so its edge is where the mark ends.
    const edge = mark.offsetTop + (dropped && start === 0 ? mark.offsetHeight : 0);
    element.scrollTop = edge - LEAD * element.clientHeight;
  }, [text, start, end]);

  const look = dropped ? "unread" : "deciding";
  const label = t(`reading.${look}`);
  const edge = (/** @type {string} */ words) => h("span", { class: "visually-hidden" }, words);
  return html`
    <figure class="reading">
      <figcaption><span class="swatch ${look}" />${label}</figcaption>
      <p ref=${box} class="reading-text" tabindex="0">
        ${[
          before,
          edge(` (${label}) `),
          h("mark", { class: look }, within),
          edge(` (${t("reading.end")}) `),
          after,
        ]}
      </p>
    </figure>
  `;
}

/**
 * Texts that no engine saw, each beside what it was.
 * @param {{ caption: string, parts: string[][] }} props
 */
function Unread({ caption, parts }) {
  return html`
    <figure class="reading">
      <figcaption><span class="swatch unread" />${caption}</figcaption>
      <dl class="reading-text" tabindex="0">
        ${parts.map(
          ([name, text]) => html`
            <dt class="hint">${revealControls(name)}</dt>
            <dd><mark class="unread">${revealControls(text.trim())}</mark></dd>
          `,
        )}
      </dl>
    </figure>
  `;
}

/** @param {{ parts: Api.CleanedMail["removed"] }} props */
export function Removed({ parts }) {
  if (parts.length === 0) return html`<p class="hint">${t("reading.nothingRemoved")}</p>`;
  const named = parts.map(({ kind, text }) => [t(`removed.${kind}`), text]);
  return html`<${Unread} caption=${t("reading.removed")} parts=${named} />`;
}

/**
 * @param {{
 *   cut: Api.Answer["question_cut"],
 *   collapse?: { total: number, distinct: number },
 * }} props
 */
export function CutQuestion({ cut, collapse }) {
  if (!cut) return null;
  const ends = [
    [t("questions.instructions"), cut.instructions ?? ""],
    ...Object.entries(cut.options),
  ];
  const parts = ends.filter(([, text]) => text).map(([name, text]) => [name, `…${text}`]);
  return html`
    <${Unread} caption=${t("reading.cut")} parts=${parts} />
    ${collapse && html`<p class="hint">${t("reading.collapsed", collapse)}</p>`}
  `;
}
