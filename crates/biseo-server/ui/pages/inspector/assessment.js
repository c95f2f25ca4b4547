import { Notice } from "../../components/feedback.js";
import { Probabilities } from "../../components/probabilities.js";
import { t } from "../../i18n/index.js";
import { html } from "../../lib/preact.js";
import { toneOf } from "./tone.js";

/** @param {{ step: Api.AssessmentStep }} props */
export function AssessmentDetails({ step }) {
  const { purpose, ruling, probabilities, engine, calibrated, notes = [] } = step;
  const isNoul = Object.keys(probabilities).join() === "false,true";
  const chances = Object.entries(probabilities).map(([option, share]) => ({
    label: isNoul ? t(option === "true" ? "common.yes" : "common.no") : option,
    share,
  }));
  const facts = [engine, !calibrated && t("trace.notCalibrated")].filter(Boolean);
  return html`
    <p class="muted">${t(`purpose.${purpose}`)}</p>
    ${
      chances.length > 0 &&
      html`
        <${Probabilities} chances=${chances} tone=${toneOf(step)} />
        <p class="hint">${facts.join(" · ")}</p>
      `
    }
    ${notes.map((it) => html`<${Notice} tone=${ruling === "failed" ? "bad" : "caution"}>${it}<//>`)}
  `;
}
