import { Button } from "../../components/button.js";
import { Badge, Empty } from "../../components/feedback.js";
import { SearchBox } from "../../components/form.js";
import { Icon } from "../../components/icon.js";
import { t } from "../../i18n/index.js";
import { revealControls } from "../../lib/format.js";
import { html, useMemo, useState } from "../../lib/preact.js";
import { Failures, wentWrong } from "./failures.js";
import { ModelName, Swatch } from "./figures.js";

const PAGE_SIZE = 50;
const OUTCOMES = /** @type {const} */ (["all", "failed", "passed"]);
const NO_FILTER = { words: "", tag: "", model: "", outcome: "all" };

/** @typedef {{ model: string, index: number, result: Api.CaseResult }} Side One model's trials. */
/** @typedef {{ position: number, sides: Side[], outcome: "passed" | "failed" }} Row */

/** @param {string} text */
const fold = (text) => text.normalize("NFC").toLowerCase();

/** @param {Row} row */
const rank = ({ sides, outcome }) =>
  sides.some((it) => it.result.regression) ? 0 : outcome === "failed" ? 1 : 2;

/**
 * The cases that fit all of the filter but its outcome: regressions first, and then failures.
 * @param {Api.ModelResult[]} models Each has the same cases, in the same order.
 * @param {typeof NO_FILTER} filter
 * @returns {Row[]}
 */
function rowsOf(models, { words, tag, model }) {
  const wanted = fold(words).split(/\s+/);
  const rows = models[0].cases.flatMap(({ name, place, tags }, position) => {
    const text = fold([name, place, ...tags].join(" "));
    if ((tag && !tags.includes(tag)) || !wanted.every((it) => text.includes(it))) return [];
    const sides = models
      .map((it, index) => ({ model: it.model, index, result: it.cases[position] }))
      .filter((it) => !model || String(it.index) === model);
    const outcome = sides.every((it) => it.result.passed) ? "passed" : "failed";
    return [/** @type {Row} */ ({ position, sides, outcome })];
  });
  return rows.sort((a, b) => rank(a) - rank(b));
}

/** @param {{ side: Side, compared: boolean }} props */
function Score({ side: { model, index, result }, compared }) {
  const { passed, trials } = result;
  const [passes, count] = [trials.filter((it) => it.faults.length === 0).length, trials.length];
  const aborted = trials.filter((it) => it.aborted).length;
  const label = t(aborted ? "cases.scoreAborted" : "cases.score", {
    model,
    passes,
    count,
    aborted,
  });
  return html`
    <span class="score" role="img" aria-label=${label} title=${label}>
      ${compared && html`<${Swatch} index=${index} />`}
      <${Badge}
        tone=${passed ? "good" : passes + aborted > 0 ? "caution" : "bad"}
        icon=${passed ? "check" : aborted ? "alert" : "close"}
      >
        ${aborted === count ? t("cases.aborted") : `${passes}/${count}`}
      <//>
    </span>
  `;
}

/**
 * What a score does not tell.
 * @param {{ side: Side, compared: boolean }} props
 */
function Remark({ side: { model, result }, compared }) {
  const { passed, regression, trials } = result;
  const whose = compared ? `${model} · ` : "";
  if (regression) {
    return html`
      <span class="case-remark tone-bad">
        ${`${whose}${t("cases.regressed")}: `}<span lang="en">${regression}</span>
      </span>
    `;
  }
  if (!passed || !trials.some(wentWrong)) return null;
  return html`<span class="case-remark tone-caution">${whose + t("cases.wrongProposal")}</span>`;
}

/** @param {{ row: Row, compared: boolean }} props */
function CaseRow({ row: { sides }, compared }) {
  const [open, setOpen] = useState(false);
  const { name, place, tags } = sides[0].result;
  const head = html`
    <span class="case-name">
      <span>${revealControls(name)}</span>
      <span class="hint">${[place, ...tags].join(" · ")}</span>
      ${sides.map((side) => html`<${Remark} side=${side} compared=${compared} />`)}
    </span>
    <span class="scores">
      ${sides.map((side) => html`<${Score} side=${side} compared=${compared} />`)}
    </span>
  `;
  if (!sides.some((it) => it.result.trials.some(wentWrong)))
    return html`<li class="case"><div class="case-head">${head}</div></li>`;

  /** @param {Side} side */
  const failures = ({ model, index, result }) => html`
    <${Failures} trials=${result.trials}>
      ${compared && html`<${ModelName} name=${model} index=${index} />`}
    <//>
  `;
  return html`
    <li class="case">
      <button type="button" class="case-head" aria-expanded=${open} onClick=${() => setOpen(!open)}>
        <${Icon} name="chevron" />
        ${head}
      </button>
      ${open && sides.map(failures)}
    </li>
  `;
}

/**
 * @param {{
 *   label: string,
 *   all: string,
 *   options: string[][],
 *   onChoose: (value: string) => void,
 * }} props
 */
function Choice({ label, all, options, onChoose }) {
  /** @param {On<HTMLSelectElement>} event */
  const choose = (event) => onChoose(event.currentTarget.value);
  if (options.length < 2) return null;
  return html`
    <select class="input" aria-label=${label} onChange=${choose}>
      <option value="">${all}</option>
      ${options.map(([value, text]) => html`<option value=${value}>${text}</option>`)}
    </select>
  `;
}

/** @param {{ models: Api.ModelResult[] }} props */
export function CaseList({ models }) {
  const [filter, setFilter] = useState(NO_FILTER);
  const [count, setCount] = useState(PAGE_SIZE);
  const rows = useMemo(() => rowsOf(models, filter), [models, filter]);
  const tags = [...new Set(models[0].cases.flatMap((it) => it.tags))].sort();
  /** @param {string} outcome */
  const having = (outcome) => rows.filter((it) => outcome === "all" || it.outcome === outcome);
  const found = having(filter.outcome);

  /** @param {Partial<typeof NO_FILTER>} part */
  const narrow = (part) => {
    setFilter({ ...filter, ...part });
    setCount(PAGE_SIZE);
  };
  /** @param {Row} row */
  const draw = (row) =>
    html`<${CaseRow} key=${row.position} row=${row} compared=${models.length > 1} />`;

  return html`
    <div class="toolbar case-filters">
      <h2>${t("cases.title")}</h2>
      <div class="segmented" role="group" aria-label=${t("evaluations.result")}>
        ${OUTCOMES.map(
          (outcome) => html`
            <button
              type="button"
              aria-pressed=${outcome === filter.outcome}
              onClick=${() => narrow({ outcome })}
            >
              ${`${t(`cases.${outcome}`)} ${having(outcome).length}`}
            </button>
          `,
        )}
      </div>
      <${Choice}
        label=${t("evaluations.model")}
        all=${t("cases.allModels")}
        options=${models.map((it, index) => [String(index), it.model])}
        onChoose=${(/** @type {string} */ model) => narrow({ model })}
      />
      <${Choice}
        label=${t("cases.tag")}
        all=${t("cases.allTags")}
        options=${tags.map((it) => [it, it])}
        onChoose=${(/** @type {string} */ tag) => narrow({ tag })}
      />
      <${SearchBox} onInput=${(/** @type {string} */ words) => narrow({ words })} />
    </div>
    <p class="visually-hidden" role="status">${t("cases.count", { count: found.length })}</p>
    ${
      found.length > 0
        ? html`<ul class="cases">
            ${found.slice(0, count).map(draw)}
          </ul>`
        : html`<${Empty} icon="search" title=${t("records.noMatch")} />`
    }
    ${
      found.length > count &&
      html`<${Button} onClick=${() => setCount(count + PAGE_SIZE)}>${t("common.more")}<//>`
    }
  `;
}
