import { t } from "../i18n/index.js";
import { useAction, useElement } from "../lib/hooks.js";
import { isComposing } from "../lib/keys.js";
import { html, useId, useLayoutEffect, useState } from "../lib/preact.js";
import { Button } from "./button.js";
import { ProblemNotice } from "./feedback.js";
import { Icon } from "./icon.js";

/**
 * @typedef {object} FormProps
 * @property {(values: Record<string, string>, form: HTMLFormElement) => Promise<unknown>} onSubmit
 * @property {string} submit The label of its button.
 * @property {string} [look] The look of that button.
 * @property {string} [done] What it says after it has succeeded.
 * @property {() => void} [onCancel]
 * @property {View} [children]
 */

/**
 * A form that shows its own progress and problem.
 * @param {FormProps} props
 */
export function Form({ onSubmit, submit, look = "primary", done, onCancel, children }) {
  const { run, busy, problem } = useAction();
  const [succeeded, setSucceeded] = useState(false);
  const element = useElement();
  // Browsers honour `autofocus` only once for each document.
  useLayoutEffect(() => {
    /** @type {HTMLElement | null | undefined} */ (
      element.current?.querySelector("[autofocus]")
    )?.focus();
  }, []);

  /** @param {On<HTMLFormElement>} event */
  const send = (event) => {
    event.preventDefault();
    const form = event.currentTarget;
    const values = /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form)));
    setSucceeded(false);
    run(() => onSubmit(values, form).then(() => setSucceeded(true)));
  };
  /** @param {KeyboardEvent} event */
  const holdWhileComposing = (event) => {
    if (event.key === "Enter" && isComposing(event)) event.preventDefault();
  };

  return html`
    <form
      ref=${element}
      class="form"
      onSubmit=${send}
      onKeyDown=${holdWhileComposing}
      onInput=${() => setSucceeded(false)}
    >
      ${children}
      <${ProblemNotice} problem=${problem} />
      <div class="form-actions">
        ${onCancel && html`<${Button} onClick=${onCancel}>${t("common.cancel")}<//>`}
        <${Button} type="submit" look=${look} busy=${busy}>${submit}<//>
        ${
          done &&
          html`
            <span class="form-done" role="status">
              ${
                succeeded &&
                html`
                  <${Icon} name="check" />
                  ${done}
                `
              }
            </span>
          `
        }
      </div>
    </form>
  `;
}

/**
 * A labelled input: with `options` a list to choose from, and with `rows` a text area. Other props
 * go to the control.
 * @param {{
 *   label: string,
 *   hint?: View,
 *   error?: string,
 *   options?: [value: string, label: string][],
 *   rows?: string,
 * }} props
 */
export function Field({ label, hint, error, options, ...rest }) {
  const id = useId();
  const notes = [error && `${id}-error`, hint && `${id}-hint`].filter(Boolean).join(" ");
  const control = {
    id,
    "aria-describedby": notes || undefined,
    "aria-invalid": Boolean(error) || undefined,
    ...rest,
  };
  return html`
    <div class="field">
      <label for=${id}>${label}</label>
      ${
        options
          ? html`
              <select class="input" ...${control}>
                ${options.map(
                  ([value, text]) => html`<option key=${value} value=${value}>${text}</option>`,
                )}
              </select>
            `
          : html`<${rest.rows ? "textarea" : "input"}
              class="input"
              autocomplete="off"
              ...${control}
            />`
      }
      ${error && html`<div id="${id}-error" class="field-error" role="alert">${error}</div>`}
      ${hint && html`<div id="${id}-hint" class="hint">${hint}</div>`}
    </div>
  `;
}

/** @param {{ onInput: (words: string) => void, maxlength?: string }} props */
export function SearchBox({ onInput, maxlength }) {
  return html`
    <div class="search">
      <${Icon} name="search" />
      <input
        class="input"
        type="search"
        maxlength=${maxlength}
        aria-label=${t("common.search")}
        placeholder=${t("common.search")}
        onInput=${(/** @type {On<HTMLInputElement>} */ event) => onInput(event.currentTarget.value)}
      />
    </div>
  `;
}

/** A new password, typed twice. Its value is called `password`. */
export function NewPasswordFields() {
  /** @param {On<HTMLInputElement>} event */
  const compare = ({ currentTarget: { form } }) => {
    if (!form) return;
    const differs = form.password.value !== form.repeated.value;
    form.repeated.setCustomValidity(differs ? t("password.differs") : "");
  };
  const shared = {
    type: "password",
    autocomplete: "new-password",
    required: true,
    onInput: compare,
  };
  return html`
    <${Field}
      name="password"
      label=${t("password.new")}
      hint=${t("password.rule")}
      minlength="12"
      ...${shared}
    />
    <${Field} name="repeated" label=${t("password.repeat")} ...${shared} />
  `;
}
