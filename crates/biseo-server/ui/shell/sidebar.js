import { IconButton } from "../components/button.js";
import { ProblemNotice } from "../components/feedback.js";
import { Icon, Logo } from "../components/icon.js";
import { pick, t } from "../i18n/index.js";
import { useAction } from "../lib/hooks.js";
import { html } from "../lib/preact.js";
import { href, navigate, redirect, route } from "../lib/router.js";
import { tabStorage } from "../lib/storage.js";
import { useStore } from "../lib/store.js";
import { agents } from "../state/agents.js";
import { auth, mayAuthor, signOut } from "../state/auth.js";
import { inbox, useWaitingCount } from "../state/lists.js";
import { news } from "../state/notifications.js";
import { viewsOf } from "../state/views.js";
import { SessionList } from "./session-list.js";
import { Switches } from "./switches.js";

/**
 * @param {{
 *   to: string[],
 *   icon: import("../components/icon.js").IconName,
 *   label: string,
 *   children?: View,
 * }} props
 */
function NavLink({ to, icon, label, children }) {
  const [page = "chat", , item] = route.value;
  const isCurrent = page === to[0] && (["chat", "view"].includes(page) ? item === to[2] : true);
  return html`
    <a class="nav-link" href=${href(...to)} aria-current=${isCurrent ? "page" : undefined}>
      <${Icon} name=${icon} />
      <span class="truncate">${label}</span>
      ${children}
    </a>
  `;
}

function InboxCount() {
  const { more } = useStore(inbox);
  const count = useWaitingCount();
  return count > 0 && html`<span class="count">${count}${more && "+"}</span>`;
}

function UnreadCount() {
  const { unread } = useStore(news);
  return unread > 0 && html`<span class="count">${unread}</span>`;
}

/** @param {{ agent: Api.Agent }} props */
function AgentSwitch({ agent }) {
  const page = ["records", "evaluations"].find((it) => it === route.value[0]) ?? "chat";
  /** @param {On<HTMLSelectElement>} event */
  const choose = ({ currentTarget }) => navigate(href(page, currentTarget.value));
  return html`
    <label class="agent-switch">
      <span>${t("nav.agent")}</span>
      <select class="input" value=${agent.name} onChange=${choose}>
        ${agents.value.map((it) => html`<option value=${it.name}>${pick(it.label)}</option>`)}
      </select>
    </label>
  `;
}

/** @param {{ user: Api.Account }} props */
function AccountRow({ user }) {
  const { run, busy, problem } = useAction();
  const leave = async () => {
    await signOut();
    // The next person at this browser starts afresh.
    tabStorage.keys("draft.").forEach(tabStorage.remove);
    redirect(href());
  };
  return html`
    <${ProblemNotice} problem=${problem} />
    <div class="account">
      <span class="avatar" aria-hidden="true">${[...user.display_name][0]}</span>
      <span class="truncate">${user.display_name}</span>
      <${IconButton}
        icon="signOut"
        label=${t("nav.signOut")}
        busy=${busy}
        onClick=${() => run(leave)}
      />
    </div>
  `;
}

/**
 * `onClose` is given when it is a drawer.
 * @param {{ user: Api.Account, agent: Api.Agent, onClose?: () => void }} props
 */
export function Sidebar({ user, agent, onClose }) {
  const isTeam = auth.value.mode === "team";
  /**
   * A link to the page that is open changes no route, but should close the drawer too.
   * @param {Event} event
   */
  const closeOnLink = ({ target }) =>
    target instanceof Element && target.closest("a") && onClose?.();
  return html`
    <nav class="sidebar" aria-label=${t("nav.menu")} onClick=${closeOnLink}>
      <div class="brand">
        <${Logo} />
        <span>Biseo</span>
        ${
          onClose &&
          html`<${IconButton} icon="close" label=${t("common.close")} onClick=${onClose} />`
        }
      </div>
      <${AgentSwitch} agent=${agent} />
      <div>
        <${NavLink} to=${["chat", agent.name]} icon="plus" label=${t("nav.newChat")} />
        ${viewsOf(agent).map(
          (view) =>
            html`<${NavLink}
              to=${["view", agent.name, view.name]}
              icon=${view.by_days ? "calendar" : "card"}
              label=${pick(view.label)}
            />`,
        )}
        <${NavLink} to=${["inbox"]} icon="inbox" label=${t("inbox.title")}><${InboxCount} /><//>
        <${NavLink} to=${["notifications"]} icon="bell" label=${t("notifications.title")}
          ><${UnreadCount}
        /><//>
        <${NavLink} to=${["history"]} icon="receipt" label=${t("history.title")} />
        <${NavLink} to=${["records", agent.name]} icon="table" label=${t("records.title")} />
        ${
          agent.documents &&
          html`<${NavLink}
            to=${["documents", agent.name]}
            icon="file"
            label=${t("documents.title")}
          />`
        }
        ${
          agent.memory &&
          html`<${NavLink} to=${["memory", agent.name]} icon="memory" label=${t("memory.title")} />`
        }
        <${NavLink} to=${["playground"]} icon="fork" label=${t("playground.title")} />
        ${
          mayAuthor() &&
          html`<${NavLink}
            to=${["evaluations", agent.name]}
            icon="chart"
            label=${t("evaluations.title")}
          />`
        }
      </div>
      <${SessionList} agent=${agent.name} />
      <div class="sidebar-foot">
        ${
          isTeam &&
          user.roles.includes("admin") &&
          html`<${NavLink} to=${["users"]} icon="users" label=${t("users.title")} />`
        }
        ${
          isTeam &&
          html`<${NavLink} to=${["settings"]} icon="settings" label=${t("settings.title")} />`
        }
        ${isTeam && html`<${AccountRow} user=${user} />`}
        <${Switches} />
      </div>
    </nav>
  `;
}
