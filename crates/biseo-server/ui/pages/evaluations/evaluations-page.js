import { Button } from "../../components/button.js";
import { Empty, Loading, ProblemNotice } from "../../components/feedback.js";
import { Table } from "../../components/table.js";
import { t } from "../../i18n/index.js";
import { api, path } from "../../lib/api.js";
import { formatMoment, revealControls } from "../../lib/format.js";
import { useLoad } from "../../lib/hooks.js";
import { html } from "../../lib/preact.js";
import { href } from "../../lib/router.js";
import { Page } from "../../shell/page.js";
import { RateBar, RunBadge } from "./figures.js";

/** @param {{ agent: string, runs: Api.Run[] }} props */
function RunTable({ agent, runs }) {
  /** @type {import("../../components/table.js").Column<Api.Run>[]} */
  const columns = [
    {
      label: t("evaluations.run"),
      look: "text",
      cell: (run) => html`
        <div>
          <a href=${href("evaluations", agent, run.id)}>${formatMoment(run.at)}</a>
          ${run.title && html`<p class="hint">${revealControls(run.title)}</p>`}
        </div>
      `,
    },
    {
      label: t("evaluations.result"),
      cell: (run) =>
        html`<${RunBadge}
          passed=${run.passed}
          aborted=${run.aborted}
          hasBaseline=${run.has_baseline}
        />`,
    },
    {
      label: t("evaluations.model"),
      look: "text",
      cell: (run) =>
        html`<ul>
          ${run.models.map((it) => html`<li><code>${it}</code></li>`)}
        </ul>`,
    },
    { label: t("cases.title"), look: "compact", cell: (run) => run.cases },
    {
      label: "pass^1",
      look: "rate-cell",
      cell: (run) => run.pass && html`<${RateBar} rate=${run.pass} />`,
    },
  ];
  const keyOf = (/** @type {Api.Run} */ run) => run.id;
  return html`
    <p class="muted">${t("evaluations.intro")}</p>
    <${Table} label=${t("evaluations.title")} columns=${columns} rows=${runs} keyOf=${keyOf} />
  `;
}

/** @param {{ agent: Api.Agent }} props */
export function EvaluationsPage({ agent }) {
  /** @type {() => Promise<Api.Page<Api.Run>>} */
  const load = () => api("GET", path`/v1/agents/${agent.name}/evaluations`);
  const { value: page, loading, problem, reload } = useLoad(load, []);
  const content = () => {
    if (problem) return html`<${ProblemNotice} problem=${problem} onRetry=${reload} />`;
    if (!page) return html`<${Loading} />`;
    if (page.items.length > 0) return html`<${RunTable} agent=${agent.name} runs=${page.items} />`;
    return html`
      <${Empty} icon="chart" title=${t("evaluations.empty")} text=${t("evaluations.emptyText")}>
        <code class="command">${`biseo eval ${agent.name}`}</code>
        <p class="hint">${t("evaluations.emptyHint")}</p>
      <//>
    `;
  };
  const refresh = html`<${Button} busy=${loading} onClick=${reload}
    >${t("evaluations.refresh")}<//
  >`;
  return html`<${Page} title=${t("evaluations.title")} wide actions=${refresh}>${content()}<//>`;
}
