import { Warnings } from "../../changes/warnings.js";
import { Button } from "../../components/button.js";
import { Dialog } from "../../components/dialog.js";
import { Badge, Empty, Loading, ProblemNotice } from "../../components/feedback.js";
import { Field, Form, SearchBox } from "../../components/form.js";
import { t } from "../../i18n/index.js";
import { api, path, Problem, sessionPath } from "../../lib/api.js";
import { formatMoment, revealControls } from "../../lib/format.js";
import { useLoad } from "../../lib/hooks.js";
import { html, useEffect, useState } from "../../lib/preact.js";
import { randomId } from "../../lib/random-id.js";
import { href } from "../../lib/router.js";
import { Page } from "../../shell/page.js";
import { announce } from "../../state/announcer.js";
import { refreshLists } from "../../state/lists.js";
import { language } from "../../state/preferences.js";

const PAGE_SIZE = 50;
const TYPING_PAUSE_MS = 350;

/**
 * Changes memory in a turn of its own. The chat that records it has no message to take a name from.
 * @param {string} url
 * @param {unknown} json
 * @param {Record<string, string>} [query]
 */
async function change(url, json, query) {
  /** @type {Api.Turn} */
  const turn = await api("POST", url, {
    query: { ...query, language: language.value },
    json,
    key: randomId(),
  });
  const naming = { json: { title: t("memory.chatTitle") } };
  api("PATCH", sessionPath(turn.agent, turn.session), naming).then(refreshLists, refreshLists);
  if (turn.status === "failed") throw new Problem("invalid_input", turn.reply);
  announce(turn.reply);
}

/** @param {{ agent: string, entry: Api.MemoryEntry, onForget: () => void }} props */
function Entry({ agent, entry, onForget }) {
  const { kind, text, at, session } = entry;
  return html`
    <li>
      <div class="item-main">
        <p class="item-text">${revealControls(text)}</p>
        <p class="item-facts hint">
          <${Badge} tone=${kind === "fact" ? "accent" : "neutral"}>${t(`memory.${kind}`)}<//>
          <time datetime=${at}>${formatMoment(at)}</time>
          ${session && html`<a href=${href("chat", agent, session)}>${t("common.openChat")}</a>`}
        </p>
      </div>
      <${Button} look="quiet small" icon="trash" onClick=${onForget}>${t("memory.forget")}<//>
    </li>
  `;
}

/** @param {{ url: string, entry: Api.MemoryEntry, onDone: () => void, onClose: () => void }} props */
function ForgetDialog({ url, entry, onDone, onClose }) {
  const forget = () =>
    change(`${url}/forget`, { ids: [entry.id] }, { approve: "true" }).then(onDone);
  return html`
    <${Dialog} title=${t("memory.forgetTitle")} onClose=${onClose}>
      <${Form} submit=${t("memory.forget")} look="danger" onSubmit=${forget} onCancel=${onClose}>
        <p class="item-text item-quote">${revealControls(entry.text)}</p>
        <p class="muted">${t("memory.forgetText")}</p>
      <//>
    <//>
  `;
}

/** @param {{ url: string, onDone: () => void, onClose: () => void }} props */
function AddDialog({ url, onDone, onClose }) {
  /** @param {Record<string, string>} values */
  const add = ({ fact }) => change(url, { facts: [fact] }).then(onDone);
  return html`
    <${Dialog} title=${t("memory.add")} onClose=${onClose}>
      <${Form} submit=${t("common.save")} onSubmit=${add} onCancel=${onClose}>
        <${Field} label=${t("memory.addLabel")} name="fact" maxlength="2000" required autofocus />
      <//>
    <//>
  `;
}

/** @param {{ agent: Api.Agent }} props */
export function MemoryPage({ agent }) {
  const url = path`/v1/agents/${agent.name}/memory`;
  const [typed, setTyped] = useState("");
  // `cursors` holds those of the pages after the first, up to the one that is shown.
  const [view, setView] = useState({
    q: "",
    onlyFacts: false,
    cursors: /** @type {string[]} */ ([]),
  });
  const [dialog, setDialog] = useState(/** @type {Api.MemoryEntry | "add" | null} */ (null));
  const { q, onlyFacts, cursors } = view;
  /** @returns {Promise<Api.Page<Api.MemoryEntry> & { warnings?: Api.Warning[] }>} */
  const load = () =>
    q
      ? api("GET", `${url}/search`, { query: { q, language: language.value } })
      : api("GET", url, {
          query: {
            only_facts: onlyFacts ? "true" : null,
            cursor: cursors.at(-1),
            limit: PAGE_SIZE,
          },
        });
  const { value: page, loading, problem, reload } = useLoad(load, [view]);

  useEffect(() => {
    if (typed.trim() === q) return;
    const search = () => setView({ q: typed.trim(), onlyFacts: false, cursors: [] });
    const timer = setTimeout(search, TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  const close = () => setDialog(null);
  const done = () => {
    close();
    reload();
  };

  const content = () => {
    if (problem) return html`<${ProblemNotice} problem=${problem} onRetry=${reload} />`;
    // A first search may have a model to load.
    if (!page || (loading && q)) return html`<${Loading} />`;
    const { items, next, warnings } = page;
    const nothing = q
      ? { icon: "search", title: t("records.noMatch"), text: t("records.noMatchText") }
      : { icon: "memory", title: t("memory.empty"), text: t("memory.emptyText") };
    return html`
      <${Warnings} warnings=${warnings} />
      ${
        items.length === 0
          ? html`<${Empty} ...${nothing} />`
          : html`
              <ul class="item-list" aria-label=${t("memory.title")}>
                ${items.map(
                  (it) => html`
                    <${Entry}
                      key=${it.id}
                      agent=${agent.name}
                      entry=${it}
                      onForget=${() => setDialog(it)}
                    />
                  `,
                )}
              </ul>
            `
      }
      ${
        (next || cursors.length > 0) &&
        html`
          <div class="pager">
            <span class="hint" />
            <${Button}
              look="small"
              inactive=${loading || cursors.length === 0}
              onClick=${() => setView({ ...view, cursors: cursors.slice(0, -1) })}
            >
              ${t("records.previous")}
            <//>
            <${Button}
              look="small"
              inactive=${loading || !next}
              onClick=${() => next && setView({ ...view, cursors: [...cursors, next] })}
            >
              ${t("records.next")}
            <//>
          </div>
        `
      }
    `;
  };

  const add = html`<${Button} icon="plus" onClick=${() => setDialog("add")}>${t("memory.add")}<//>`;
  return html`
    <${Page} title=${t("memory.title")} intro=${t("memory.intro")} actions=${add}>
      <div class="toolbar">
        <${SearchBox} maxlength="1000" onInput=${setTyped} />
        ${
          !q &&
          html`
            <label class="toolbar-check">
              <input
                type="checkbox"
                checked=${onlyFacts}
                onChange=${() => setView({ q, onlyFacts: !onlyFacts, cursors: [] })}
              />
              ${t("memory.onlyFacts")}
            </label>
          `
        }
      </div>
      ${content()}
      ${dialog === "add" && html`<${AddDialog} url=${url} onDone=${done} onClose=${close} />`}
      ${
        dialog &&
        dialog !== "add" &&
        html`<${ForgetDialog} url=${url} entry=${dialog} onDone=${done} onClose=${close} />`
      }
    <//>
  `;
}
