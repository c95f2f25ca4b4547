import { Button } from "../components/button.js";
import { ProblemNotice } from "../components/feedback.js";
import { Icon } from "../components/icon.js";
import { JsonView } from "../components/json-view.js";
import { t } from "../i18n/index.js";
import { api, path } from "../lib/api.js";
import { useAction } from "../lib/hooks.js";
import { html } from "../lib/preact.js";
import { randomId } from "../lib/random-id.js";
import { findAgent } from "../state/agents.js";
import { announce } from "../state/announcer.js";
import { mayAuthor } from "../state/auth.js";
import { refreshLists } from "../state/lists.js";
import { Elsewhere } from "./elsewhere.js";

/**
 * An outside action that may or may not have happened, for its user to settle.
 * @param {{ action: Api.UnknownAction, onSettled: (turn: Api.Turn) => unknown, children?: View }} props
 */
export function UnknownCard({ action, onSettled, children }) {
  const { run, busy, problem } = useAction();
  /** @param {boolean} done */
  const settle = (done) =>
    run(async () => {
      const options = { json: { done }, key: randomId() };
      const turn = await api("POST", path`/v1/actions/${action.id}`, options);
      announce(turn.reply);
      await onSettled(turn);
      await refreshLists();
    });
  const buttons = html`
    <div class="card-actions">
      <${Button} icon="check" inactive=${busy} onClick=${() => settle(true)}
        >${t("unknown.done")}<//
      >
      <${Button} icon="close" inactive=${busy} onClick=${() => settle(false)}
        >${t("unknown.notDone")}<//
      >
      <span class="hint">${t("unknown.hint")}</span>
    </div>
  `;
  return html`
    <section class="card approval waiting" role="group" aria-label=${t("unknown.title")}>
      <div class="card-head">
        <${Icon} name="alert" />
        <strong>${t("unknown.title")}</strong>
        <code class="id">${action.tool}</code>
      </div>
      <div class="card-body">
        ${children}
        <p class="summary">${t("unknown.ask")}</p>
        <${JsonView} value=${action.args} />
        ${mayAuthor() && html`<p class="muted">${action.reason}</p>`}
      </div>
      <div class="card-foot">
        <${ProblemNotice} problem=${problem} />
        ${findAgent(action.agent) ? buttons : html`<${Elsewhere} command="biseo settle ${action.id} done" />`}
      </div>
    </section>
  `;
}
