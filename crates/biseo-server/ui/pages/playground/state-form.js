import { IconButton } from "../../components/button.js";
import { Field } from "../../components/form.js";
import { t } from "../../i18n/index.js";
import { html } from "../../lib/preact.js";
import { binder } from "./editing.js";
import { nameOf, stateFaults } from "./setup.js";

/** @import { State } from "./setup.js" */

const SHAPES = /** @type {const} */ (["text", "mail", "json"]);
const OVERFLOWS = /** @type {const} */ (["windows", "truncate", "refuse"]);

/**
 * `strict` shows its faults.
 * @param {{
 *   state: State,
 *   strict: boolean,
 *   onChange: (state: State) => void,
 *   onRemove: false | (() => void),
 * }} props
 */
export function StateForm({ state, strict, onChange, onRemove }) {
  const { shape, clean } = state;
  const [bind, faults] = [binder(state, onChange), strict ? stateFaults(state) : undefined];
  return html`
    <div class="state-form shape-${shape}">
      <div class="state-head">
        <input
          class="input state-name"
          autocomplete="off"
          aria-label=${t("session.name")}
          placeholder=${t("states.unnamed")}
          ...${bind("name")}
        />
        <select class="input" aria-label=${t("states.shape")} ...${bind("shape")}>
          ${SHAPES.map((it) => html`<option value=${it}>${it === "json" ? "JSON" : t(`shape.${it}`)}</option>`)}
        </select>
        <${IconButton}
          look="quiet small"
          icon="trash"
          label=${t("playground.remove", { name: nameOf(state) })}
          inactive=${!onRemove}
          onClick=${onRemove}
        />
      </div>
      ${
        shape === "mail" &&
        html`
          <div class="field-pair">
            <${Field} label=${t("states.subject")} ...${bind("subject")} />
            <${Field} label=${t("states.from")} spellcheck=${false} ...${bind("from")} />
          </div>
        `
      }
      <${Field}
        label=${t(shape === "mail" ? "states.body" : "states.content")}
        rows="5"
        spellcheck=${false}
        error=${faults?.text}
        ...${bind("text")}
      />
      ${
        shape === "mail" &&
        html`
          <label class="toolbar-check">
            <input
              type="checkbox"
              role="switch"
              checked=${clean}
              onChange=${() => onChange({ ...state, clean: !clean })}
            />
            ${t("states.clean")}
          </label>
        `
      }
      <div class="field-pair">
        <${Field}
          label=${t("states.overflow")}
          options=${OVERFLOWS.map((it) => [it, t(`overflow.${it}`)])}
          ...${bind("overflow")}
        />
        <${Field}
          label=${t("states.maxLen")}
          inputmode="numeric"
          placeholder=${t("states.usualLen")}
          error=${faults?.maxLen}
          ...${bind("maxLen")}
        />
      </div>
    </div>
  `;
}
