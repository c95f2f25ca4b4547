import { Loading, Notice, ProblemNotice } from "../../components/feedback.js";
import { Icon } from "../../components/icon.js";
import { t } from "../../i18n/index.js";
import { api, path } from "../../lib/api.js";
import { formatMoment, revealControls } from "../../lib/format.js";
import { useLoad } from "../../lib/hooks.js";
import { html } from "../../lib/preact.js";
import { href } from "../../lib/router.js";
import { Page } from "../../shell/page.js";
import { language } from "../../state/preferences.js";
import { CaseList } from "./case-list.js";
import { FigureTable, ModelName, RateChart, RunBadge } from "./figures.js";

/** @param {{ report: Api.Report }} props */
function Charts({ report: { models, repeat } }) {
  const byTrials = Array.from({ length: repeat }, (_, index) => ({
    label: `pass^${index + 1}`,
    rate: (/** @type {Api.ModelResult} */ model) => model.summary.pass[index],
  }));
  const byTag = models[0].groups.map(({ tag, summary }) => ({
    label: `${tag} (${summary.cases})`,
    rate: (/** @type {Api.ModelResult} */ model) =>
      model.groups.find((it) => it.tag === tag)?.summary.pass[0],
  }));
  return html`
    <div class="run-charts">
      <p class="chart-key">
        ${models.map((it, index) => html`<${ModelName} name=${it.model} index=${index} />`)}
      </p>
      <${RateChart} title=${t("evaluations.byTrials")} models=${models} rows=${byTrials} />
      ${
        byTag.length > 0 &&
        html`<${RateChart} title=${t("evaluations.byTag")} models=${models} rows=${byTag} />`
      }
    </div>
  `;
}

/** @param {Api.Evaluation} props */
function Run({ report, notes }) {
  const { at, title, repeat, models, baseline } = report;
  const passed = baseline
    ? baseline.regressions.length === 0
    : models.every((model) => model.cases.every((it) => it.passed));
  const aborted = models[0].cases.filter((_, position) =>
    models.some((model) => model.cases[position].trials.some((it) => it.aborted)),
  ).length;
  const facts = [
    title && revealControls(title),
    t("cases.count", { count: models[0].cases.length }),
    t("evaluations.repeat", { count: repeat }),
  ];
  return html`
    <div class="run-head">
      <h2>${formatMoment(at)}</h2>
      <${RunBadge} passed=${passed} aborted=${aborted > 0} hasBaseline=${Boolean(baseline)} />
      <span class="muted">${facts.filter(Boolean).join(" · ")}</span>
    </div>
    ${aborted > 0 && html`<${Notice} tone="caution">${t("evaluations.aborted", { count: aborted })}<//>`}
    <div class="run-summary">
      <${Charts} report=${report} />
      <${FigureTable} models=${models} />
    </div>
    <ul class="run-notes" aria-label=${t("evaluations.notes")}>
      ${notes.map((it) => html`<li>${it}</li>`)}
    </ul>
    <${CaseList} models=${models} />
  `;
}

/** @param {{ agent: Api.Agent, id: string }} props */
export function RunPage({ agent, id }) {
  const query = { language: language.value };
  const load = () => api("GET", path`/v1/agents/${agent.name}/evaluations/${id}`, { query });
  const { value: evaluation, problem, reload } = useLoad(load, [language.value]);
  const back = html`
    <a class="button" href=${href("evaluations", agent.name)}>
      <${Icon} name="back" />
      ${t("evaluations.all")}
    </a>
  `;
  return html`
    <${Page} title=${t("evaluations.one")} wide actions=${back}>
      <${ProblemNotice} problem=${problem} onRetry=${problem?.code !== "not_found" && reload} />
      ${evaluation ? html`<${Run} ...${evaluation} />` : !problem && html`<${Loading} />`}
    <//>
  `;
}
