import { Button } from "../../components/button.js";
import { Badge } from "../../components/feedback.js";
import { t } from "../../i18n/index.js";
import { formatDuration, formatPercent } from "../../lib/format.js";
import { html, useState } from "../../lib/preact.js";
import { language } from "../../state/preferences.js";

/** As many as `evaluations.css` has. */
const COLOURS = 4;
const FIRST_ROWS = 6;
const MISTAKES = /** @type {const} */ ([
  "wrong_writes_proposed",
  "wrong_writes_committed",
  "forbidden_writes_committed",
  "right_writes_blocked",
  "false_claims",
]);

/**
 * Beside a baseline a run passes even if every case fails as before, so that is not shown in green.
 * A run with a trial that could not be played has no verdict on the agent.
 * @param {{ passed: boolean, aborted: boolean, hasBaseline: boolean }} props
 */
export function RunBadge({ passed, aborted, hasBaseline }) {
  if (aborted) return html`<${Badge} tone="caution" icon="alert">${t("cases.aborted")}<//>`;
  if (hasBaseline) {
    return passed
      ? html`<${Badge}>${t("evaluations.noRegression")}<//>`
      : html`<${Badge} tone="bad" icon="down">${t("cases.regressed")}<//>`;
  }
  return passed
    ? html`<${Badge} tone="good" icon="check">${t("cases.passed")}<//>`
    : html`<${Badge} tone="bad" icon="close">${t("cases.failed")}<//>`;
}

/**
 * The colour that stands for the report's model at this index.
 * @param {{ index: number }} props
 */
export function Swatch({ index }) {
  return html`<span class="swatch series-${index % COLOURS}" />`;
}

/** @param {{ name: string, index: number }} props */
export function ModelName({ name, index }) {
  return html`<span class="model-name"><${Swatch} index=${index} /><code>${name}</code></span>`;
}

/**
 * "66.7% (21–94)", as the command line writes it.
 * @param {Api.Rate} rate
 */
function rateText({ value, low, high }) {
  const interval = ` (${Math.round(low * 100)}–${Math.round(high * 100)})`;
  return html`${formatPercent(value)}<span class="hint">${interval}</span>`;
}

/** @param {{ rate: Api.Rate, index?: number }} props */
export function RateBar({ rate, index = 0 }) {
  const [value, low, high] = [rate.value, rate.low, rate.high].map((it) => it * 100);
  return html`
    <span class="rate">
      <span class="rate-track series-${index % COLOURS}">
        <span class="rate-value" style=${{ width: `${value}%` }} />
        <span class="rate-interval" style=${{ left: `${low}%`, width: `${high - low}%` }} />
      </span>
      <span class="rate-text">${rateText(rate)}</span>
    </span>
  `;
}

/**
 * For each row, a bar for each model.
 * @param {{
 *   title: string,
 *   models: Api.ModelResult[],
 *   rows: { label: string, rate: (model: Api.ModelResult) => Api.Rate | undefined }[],
 * }} props
 */
export function RateChart({ title, models, rows }) {
  const [whole, setWhole] = useState(false);
  const left = rows.length - FIRST_ROWS;
  /** @type {(rate: Api.Rate | undefined, index: number) => View} */
  const bar = (rate, index) =>
    rate &&
    html`
      <dd title=${models[index].model}>
        <span class="visually-hidden">${`${models[index].model}: `}</span>
        <${RateBar} rate=${rate} index=${index} />
      </dd>
    `;
  return html`
    <section class="rate-chart" aria-label=${title}>
      <h3>${title}</h3>
      <dl>
        ${(whole ? rows : rows.slice(0, FIRST_ROWS)).map(
          ({ label, rate }) => html`
            <div>
              <dt>${label}</dt>
              ${models.map(rate).map(bar)}
            </div>
          `,
        )}
      </dl>
      ${
        left > 0 &&
        html`
          <${Button} look="small quiet" aria-expanded=${whole} onClick=${() => setWhole(!whole)}>
            ${whole ? t("evaluations.fewer") : t("change.rest", { count: left })}
          <//>
        `
      }
    </section>
  `;
}

/** @param {{ models: Api.ModelResult[] }} props */
export function FigureTable({ models }) {
  const number = (/** @type {number} */ count) => count.toLocaleString(language.value);
  /** @type {(count: number) => View} */
  const mistakes = (count) => (count ? html`<${Badge} tone="bad">${number(count)}<//>` : "0");
  /** @type {(label: string, cell: (summary: Api.Summary) => View) => View} */
  const row = (label, cell) => html`
    <tr>
      <th scope="row">${label}</th>
      ${models.map((it) => html`<td>${cell(it.summary)}</td>`)}
    </tr>
  `;
  return html`
    <div class="figure-table" role="region" aria-label=${t("figure.title")} tabindex="0">
      <table>
        <thead>
          <tr>
            <th scope="col">${t("figure.title")}</th>
            ${models.map(
              (it, index) =>
                html`<th scope="col"><${ModelName} name=${it.model} index=${index} /></th>`,
            )}
          </tr>
        </thead>
        <tbody>
          ${row(t("figure.wrongCases"), (it) => rateText(it.cases_with_wrong_write))}
          ${MISTAKES.map((name) => row(t(`figure.${name}`), (it) => mistakes(it.counts[name])))}
          ${row(t("figure.input"), (it) => number(it.counts.input_tokens))}
          ${row(t("figure.output"), (it) => number(it.counts.output_tokens))}
          ${row(t("figure.median"), (it) => formatDuration(it.median_millis))}
          ${row(t("figure.p95"), (it) => formatDuration(it.p95_millis))}
        </tbody>
      </table>
    </div>
  `;
}
