import { Modal } from "../components/dialog.js";
import { Loading, ProblemNotice } from "../components/feedback.js";
import { t } from "../i18n/index.js";
import { path } from "../lib/api.js";
import { useLoad, useMedia, usePolling } from "../lib/hooks.js";
import { html, useLayoutEffect } from "../lib/preact.js";
import { route } from "../lib/router.js";
import { browserStorage } from "../lib/storage.js";
import { useStore } from "../lib/store.js";
import { ChatRoute } from "../pages/chat/chat-route.js";
import { DocumentsPage } from "../pages/documents/documents-page.js";
import { EvaluationsPage } from "../pages/evaluations/evaluations-page.js";
import { RunPage } from "../pages/evaluations/run-page.js";
import { HistoryPage } from "../pages/history/history-page.js";
import { InboxPage } from "../pages/inbox/inbox-page.js";
import { MemoryPage } from "../pages/memory/memory-page.js";
import { NotificationsPage } from "../pages/notifications/notifications-page.js";
import { Toast } from "../pages/notifications/toast.js";
import { PlaygroundPage } from "../pages/playground/playground-page.js";
import { RecordsPage } from "../pages/records/records-page.js";
import { SettingsPage } from "../pages/settings/settings-page.js";
import { UsersPage } from "../pages/users/users-page.js";
import { ViewPage } from "../pages/views/view-page.js";
import { agents, findAgent, followReloads, loadAgents } from "../state/agents.js";
import { auth, mayAuthor } from "../state/auth.js";
import { inbox, refreshLists, sessions, unknownActions } from "../state/lists.js";
import { news, refreshNews } from "../state/notifications.js";
import { restoreOutbox } from "../state/outbox.js";
import { language } from "../state/preferences.js";
import { queues, refreshQueues, viewsOf } from "../state/views.js";
import { drawerOpen, NARROW, NotFoundPage } from "./page.js";
import { Sidebar } from "./sidebar.js";

/** Other tabs and the command line change the lists too. */
const REFRESH_MS = 30_000;
const NEWS_MS = 5000;
const RELOADS_MS = 1000;

/** @param {{ user: Api.Account, agent: Api.Agent }} props */
function CurrentPage({ user, agent }) {
  const [page = "chat", agentName = agent.name, item] = route.value;
  const isTeam = auth.value.mode === "team";
  if (page === "chat" && agentName === agent.name) {
    return html`<${ChatRoute} key=${agent.name} user=${user} agent=${agent} session=${item} />`;
  }
  if (page === "records" && agentName === agent.name) {
    return html`<${RecordsPage} key="${agent.name}/${item}" agent=${agent} name=${item} />`;
  }
  if (page === "memory" && agentName === agent.name) {
    return html`<${MemoryPage} key=${agent.name} agent=${agent} />`;
  }
  const view = viewsOf(agent).find((it) => it.name === item);
  if (page === "view" && agentName === agent.name && view) {
    return html`<${ViewPage} key="${agent.name}/${item}" agent=${agent} view=${view} />`;
  }
  if (page === "documents" && agentName === agent.name && agent.documents) {
    return html`<${DocumentsPage} key=${agent.name} agent=${agent} />`;
  }
  if (page === "evaluations" && agentName === agent.name && mayAuthor()) {
    return item
      ? html`<${RunPage} key="${agent.name}/${item}" agent=${agent} id=${item} />`
      : html`<${EvaluationsPage} key=${agent.name} agent=${agent} />`;
  }
  if (page === "notifications") return html`<${NotificationsPage} />`;
  if (page === "inbox") return html`<${InboxPage} />`;
  if (page === "history") return html`<${HistoryPage} />`;
  if (page === "playground") return html`<${PlaygroundPage} user=${user} />`;
  if (page === "settings" && isTeam) return html`<${SettingsPage} user=${user} />`;
  if (page === "users" && isTeam && user.roles.includes("admin"))
    return html`<${UsersPage} me=${user} />`;
  return html`<${NotFoundPage} />`;
}

/** @param {{ user: Api.Account }} props */
function Frame({ user }) {
  const [firstAgent] = useStore(agents);
  const parts = useStore(route);
  const isNarrow = useMedia(NARROW);
  const isDrawerOpen = useStore(drawerOpen);
  const agent = findAgent(parts[1]) ?? findAgent(browserStorage.get("agent")) ?? firstAgent;
  const closeDrawer = () => drawerOpen.set(false);

  useLayoutEffect(() => {
    browserStorage.set("agent", agent.name);
    sessions.open(path`/v1/agents/${agent.name}/sessions`);
    return () => sessions.open("");
  }, [agent.name]);
  useLayoutEffect(() => {
    inbox.open("/v1/approvals");
    unknownActions.open("/v1/actions");
    return () => [inbox, unknownActions].forEach((list) => list.open(""));
  }, []);
  useLayoutEffect(() => {
    refreshNews();
    return () => {
      news.set({ unread: 0 });
      queues.set([]);
    };
  }, []);
  useLayoutEffect(() => void refreshQueues(), [language.value]);
  usePolling(refreshNews, NEWS_MS);
  useLayoutEffect(closeDrawer, [parts, isNarrow]);
  usePolling(refreshLists, REFRESH_MS);
  // A failed look is not shown: the chat itself says when the server is away.
  const lookForReloads = () => followReloads().catch(() => {});
  usePolling(lookForReloads, auth.value.mode === "personal" ? RELOADS_MS : null);

  /**
   * The fragment holds the route, so the link cannot simply be followed.
   * @param {Event} event
   */
  const skip = (event) => {
    event.preventDefault();
    document.getElementById("main")?.focus();
  };
  return html`
    <div class="workspace">
      <a class="skip-link" href="#main" onClick=${skip}>${t("nav.skip")}</a>
      ${!isNarrow && html`<${Sidebar} user=${user} agent=${agent} />`}
      ${
        isNarrow &&
        isDrawerOpen &&
        html`
          <${Modal}
            look="drawer"
            label=${t("nav.menu")}
            onClose=${closeDrawer}
            onBackdrop=${closeDrawer}
          >
            <${Sidebar} user=${user} agent=${agent} onClose=${closeDrawer} />
          <//>
        `
      }
      <main id="main" tabindex="-1"><${CurrentPage} user=${user} agent=${agent} /></main>
      <${Toast} />
    </div>
  `;
}

/**
 * Everything that a signed-in user sees.
 * @param {{ user: Api.Account }} props
 */
export function Workspace({ user }) {
  const { value: loaded, problem, reload } = useLoad(loadAgents, []);
  useLayoutEffect(() => restoreOutbox(user.name), []);
  if (loaded) return html`<${Frame} user=${user} />`;
  return html`
    <main class="splash">
      ${
        problem
          ? html`<${ProblemNotice} problem=${problem} onRetry=${reload} />`
          : html`<${Loading} />`
      }
    </main>
  `;
}
