import { IconButton } from "../../components/button.js";
import { Modal } from "../../components/dialog.js";
import { t } from "../../i18n/index.js";
import { useMedia } from "../../lib/hooks.js";
import { html, useState } from "../../lib/preact.js";
import { browserStorage } from "../../lib/storage.js";
import { FilesPanel } from "./files-panel.js";
import { StatePanel } from "./state-panel.js";
import { ToolsPanel } from "./tools-panel.js";
import { TracePanel } from "./trace-panel.js";

/** @import { Feed } from "../chat/feed.js" */
/** @import { Turn } from "../chat/turns.js" */

const TABS = /** @type {const} */ (["trace", "state", "files", "tools"]);
/** From this width the inspector stands beside the chat; below it, it is a sheet. */
const ROOMY = "(min-width: 1180px)";

/** @typedef {(typeof TABS)[number]} Tab */

/** Whether the inspector is open, and on what. Only the side panel is remembered as open. */
export function useInspector() {
  const beside = useMedia(ROOMY);
  const [panelOpen, setPanelOpen] = useState(browserStorage.get("inspector") === true);
  const [sheetOpen, setSheetOpen] = useState(false);
  const [tab, setTab] = useState(/** @type {Tab} */ ("trace"));
  // An object, so that asking for the same turn again is a change.
  const [wanted, setWanted] = useState(/** @type {{ seq: number } | null} */ (null));
  const open = beside ? panelOpen : sheetOpen;

  /** @param {boolean} value */
  const setOpen = (value) => {
    if (!value) setWanted(null);
    if (!beside) return setSheetOpen(value);
    setPanelOpen(value);
    browserStorage.set("inspector", value);
  };
  /** @param {number} seq */
  const showTurn = (seq) => {
    setOpen(true);
    setTab("trace");
    setWanted({ seq });
  };
  return {
    beside,
    open,
    tab,
    wanted,
    setTab,
    showTurn,
    toggle: () => setOpen(!open),
    close: () => setOpen(false),
  };
}

/** @param {{ tab: Tab, onChoose: (tab: Tab) => void }} props */
function Tabs({ tab, onChoose }) {
  /** @param {KeyboardEvent} event */
  const move = (event) => {
    const index = TABS.indexOf(tab);
    const target = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
    if (target === undefined) return;
    event.preventDefault();
    const next = TABS[(target + TABS.length) % TABS.length];
    onChoose(next);
    document.getElementById(`tab-${next}`)?.focus();
  };
  return html`
    <div class="tabs" role="tablist" onKeyDown=${move}>
      ${TABS.map(
        (it) => html`
          <button
            type="button"
            role="tab"
            id="tab-${it}"
            aria-controls="inspector-panel"
            aria-selected=${it === tab}
            tabindex=${it === tab ? 0 : -1}
            onClick=${() => onChoose(it)}
          >
            ${t(`inspector.${it}`)}
          </button>
        `,
      )}
    </div>
  `;
}

/**
 * @param {{
 *   inspector: ReturnType<typeof useInspector>,
 *   agent: Api.Agent,
 *   feed: Feed,
 *   turns: Turn[],
 * }} props
 */
export function Inspector({ inspector, agent, feed, turns }) {
  const { beside, tab, wanted } = inspector;
  const close = () => {
    inspector.close();
    if (beside) document.getElementById("inspector-toggle")?.focus();
  };
  const content = html`
    <div class="inspector-head">
      <${Tabs} tab=${tab} onChoose=${inspector.setTab} />
      <${IconButton} icon="close" label=${t("common.close")} onClick=${close} />
    </div>
    <div id="inspector-panel" class="inspector-body" role="tabpanel" aria-labelledby="tab-${tab}">
      ${
        tab === "trace" &&
        html`<${TracePanel} agent=${agent} feed=${feed} turns=${turns} wanted=${wanted} />`
      }
      ${tab === "state" && html`<${StatePanel} feed=${feed} />`}
      ${tab === "files" && html`<${FilesPanel} feed=${feed} />`}
      ${tab === "tools" && html`<${ToolsPanel} tools=${agent.tools} />`}
    </div>
  `;
  return beside
    ? html`<section class="inspector" aria-label=${t("inspector.label")}>${content}</section>`
    : html`
        <${Modal} look="sheet" label=${t("inspector.label")} onClose=${close} onBackdrop=${close}>
          <div class="inspector">${content}</div>
        <//>
      `;
}
