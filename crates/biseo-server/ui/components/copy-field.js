import { t } from "../i18n/index.js";
import { useElement } from "../lib/hooks.js";
import { html, useLayoutEffect, useState } from "../lib/preact.js";
import { announce } from "../state/announcer.js";
import { Button } from "./button.js";

/**
 * Copies the text of a field.
 * @param {{
 *   source: { current: HTMLInputElement | HTMLTextAreaElement | null },
 *   look?: string,
 * }} props
 */
export function CopyButton({ source, look }) {
  const [copied, setCopied] = useState(false);
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(source.current?.value ?? "");
    } catch {
      // Plain-HTTP origins have no clipboard API. If this fails too, the text is left selected.
      source.current?.focus();
      source.current?.select();
      if (!document.execCommand("copy")) return;
    }
    setCopied(true);
    announce(t("common.copied"));
  };
  return html`
    <${Button} look=${look} icon=${copied ? "check" : "copy"} onClick=${copy}>
      ${t(copied ? "common.copied" : "common.copy")}
    <//>
  `;
}

/**
 * A value to pass on, such as a link or a token.
 * @param {{ label: string, value: string }} props
 */
export function CopyField({ label, value }) {
  /** @type {{ current: HTMLInputElement | null }} */
  const input = useElement();
  // It takes the place of a form, whose button had the focus.
  useLayoutEffect(() => input.current?.parentElement?.querySelector("button")?.focus(), []);
  return html`
    <div class="copy-field">
      <input
        ref=${input}
        class="input mono"
        readonly
        aria-label=${label}
        value=${value}
        onFocus=${() => input.current?.select()}
      />
      <${CopyButton} look="primary" source=${input} />
    </div>
  `;
}
