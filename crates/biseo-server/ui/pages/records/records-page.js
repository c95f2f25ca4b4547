import { fieldsOf, labelOf, valueOf } from "../../changes/wording.js";
import { Button } from "../../components/button.js";
import { Empty, Loading, ProblemNotice } from "../../components/feedback.js";
import { SearchBox } from "../../components/form.js";
import { Icon } from "../../components/icon.js";
import { Table } from "../../components/table.js";
import { t } from "../../i18n/index.js";
import { list, path } from "../../lib/api.js";
import { useLoad } from "../../lib/hooks.js";
import { html, useEffect, useState } from "../../lib/preact.js";
import { href } from "../../lib/router.js";
import { NotFoundPage, Page } from "../../shell/page.js";
import { auth, mayImport } from "../../state/auth.js";
import { FeedButton } from "./feed.js";
import { ExportButton, ImportButton } from "./transfer.js";

const PAGE_SIZE = 50;
const TYPING_PAUSE_MS = 250;

/** A column with a longer value gets more room. */
const SHORT_CHARS = 20;
/** A longer value, such as a mail's body, is folded. */
const FOLDED_CHARS = 120;

/** @param {{ text: string }} props */
function LongText({ text }) {
  const [open, setOpen] = useState(false);
  return html`
    <button type="button" class="long-text" aria-expanded=${open} onClick=${() => setOpen(!open)}>
      <${Icon} name="chevron" />
      <span>${text}</span>
    </button>
  `;
}

/** @param {{ collection: Api.Collection, rows: Api.Fields[] }} props */
function RecordTable({ collection, rows }) {
  const names = [...fieldsOf(collection, rows).filter((name) => name !== "id"), "id"];
  const columns = names.map((name) => {
    const schema = collection.schema.properties?.[name];
    const longest = Math.max(...rows.map((row) => valueOf(collection, row, name)?.length ?? 0));
    const width = longest > FOLDED_CHARS ? "long" : longest > SHORT_CHARS ? "roomy" : "";
    const isCompact = schema?.format || schema?.enum || schema?.type === "boolean";
    return {
      label: name === "id" ? "ID" : labelOf(collection, name),
      look: name === "id" ? "id" : isCompact ? "compact" : `text ${width}`,
      cell: (/** @type {Api.Fields} */ row) => {
        const text = valueOf(collection, row, name);
        return text && text.length > FOLDED_CHARS ? html`<${LongText} text=${text} />` : text;
      },
    };
  });
  const keyOf = (/** @type {Api.Fields} */ row) => row.id;
  return html`
    <${Table}
      label=${labelOf(collection, collection.name)}
      columns=${columns}
      rows=${rows}
      keyOf=${keyOf}
    />
  `;
}

/** @param {{ agent: Api.Agent, current: Api.Collection }} props */
function CollectionLinks({ agent, current }) {
  return html`
    <nav class="segmented" aria-label=${t("records.collections")}>
      ${agent.collections.map(
        (it) => html`
          <a
            href=${href("records", agent.name, it.name)}
            aria-current=${it === current ? "page" : undefined}
          >
            ${labelOf(it, it.name)}
          </a>
        `,
      )}
    </nav>
  `;
}

/** @param {{ agent: Api.Agent, collection: Api.Collection }} props */
function CollectionPage({ agent, collection }) {
  const url = path`/v1/agents/${agent.name}/records/${collection.name}`;
  const [typed, setTyped] = useState("");
  // `cursors` holds those of the pages after the first, up to the one that is shown.
  const [view, setView] = useState({ q: "", cursors: /** @type {string[]} */ ([]) });
  const { q, cursors } = view;
  const load = async () => ({
    ...(await list(url, { q, order: "desc", cursor: cursors.at(-1) }, PAGE_SIZE)),
    view,
  });
  const { value: page, loading, problem, reload } = useLoad(load, [view]);

  useEffect(() => {
    if (typed.trim() === q) return;
    const timer = setTimeout(() => setView({ q: typed.trim(), cursors: [] }), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);

  const content = () => {
    if (problem) return html`<${ProblemNotice} problem=${problem} onRetry=${reload} />`;
    if (!page) return html`<${Loading} />`;
    const skipped = page.view.cursors.length * PAGE_SIZE;
    if (page.items.length === 0 && skipped === 0) {
      return page.view.q
        ? html`
            <${Empty}
              icon="search"
              title=${t("records.noMatch")}
              text=${t("records.noMatchText")}
            />
          `
        : html`<${Empty}
            icon="table"
            title=${t("records.empty")}
            text=${t(mayImport(collection) ? "records.emptyText" : "records.emptyNoImportText")}
          />`;
    }
    const { items, next } = page;
    const isOnlyPage = !next && skipped === 0;
    const range = { count: items.length, first: skipped + 1, last: skipped + items.length };
    const position = t(isOnlyPage ? "records.count" : "records.range", range);
    return html`
      <${RecordTable} collection=${collection} rows=${items} />
      <div class="pager">
        <span class="hint" role="status"> ${items.length > 0 ? position : t("records.end")} </span>
        ${
          !isOnlyPage &&
          html`
            <${Button}
              look="small"
              inactive=${loading || skipped === 0}
              onClick=${() => setView({ q, cursors: cursors.slice(0, -1) })}
            >
              ${t("records.previous")}
            <//>
            <${Button}
              look="small"
              inactive=${loading || !next}
              onClick=${() => next && setView({ q, cursors: [...cursors, next] })}
            >
              ${t("records.next")}
            <//>
          `
        }
      </div>
    `;
  };

  const actions = html`
    ${mayImport(collection) && html`<${ImportButton} url=${url} collection=${collection} onChange=${() => setView({ q, cursors: [] })} />`}
    <${ExportButton} url=${url} collection=${collection} />
    ${collection.feeds.length > 0 && auth.value.mode === "team" && html`<${FeedButton} url="${url}/feed" />`}
  `;
  return html`
    <${Page} title=${t("records.title")} wide actions=${actions}>
      <div class="toolbar">
        ${
          agent.collections.length > 1
            ? html`<${CollectionLinks} agent=${agent} current=${collection} />`
            : html`<h2>${labelOf(collection, collection.name)}</h2>`
        }
        <${SearchBox} onInput=${setTyped} />
      </div>
      ${content()}
    <//>
  `;
}

/** @param {{ agent: Api.Agent, name?: string }} props */
export function RecordsPage({ agent, name }) {
  const collection = agent.collections.find((it) => !name || it.name === name);
  if (collection) return html`<${CollectionPage} agent=${agent} collection=${collection} />`;
  if (name) return html`<${NotFoundPage} />`;
  return html`
    <${Page} title=${t("records.title")}>
      <${Empty} icon="table" title=${t("records.noCollections")} />
    <//>
  `;
}
