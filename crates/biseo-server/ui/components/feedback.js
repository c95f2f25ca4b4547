import { isKey, t } from "../i18n/index.js";
import { html } from "../lib/preact.js";
import { Button } from "./button.js";
import { Icon } from "./icon.js";

/** @import { Problem } from "../lib/api.js" */
/** @import { IconName } from "./icon.js" */

/** @type {Record<Tone, IconName>} */
const NOTICE_ICONS = {
  neutral: "info",
  accent: "info",
  good: "done",
  caution: "alert",
  bad: "alert",
};

/** For these codes the server's `detail` says more than the page's own wording. */
const DETAILED = [
  "invalid_request",
  "invalid_input",
  "body_too_large",
  "message_too_long",
  "too_deep",
  "too_large",
  "does_not_fit",
  "engine_failed",
  "forbidden",
  "internal",
  "page",
];

/** @param {{ tone?: Tone, icon?: IconName, children: View }} props */
export function Badge({ tone = "neutral", icon, children }) {
  return html`
    <span class="badge tone-${tone}"> ${icon && html`<${Icon} name=${icon} />`}${children} </span>
  `;
}

/** @param {{ tone?: Tone, action?: View, children: View }} props */
export function Notice({ tone = "neutral", action, children, ...rest }) {
  return html`
    <div class="notice tone-${tone}" ...${rest}>
      <${Icon} name=${NOTICE_ICONS[tone]} />
      <div class="notice-text">${children}</div>
      ${action}
    </div>
  `;
}

/** @param {Problem} problem */
export function problemText({ code }) {
  const key = `problem.${code}`;
  return t(isKey(key) ? key : "problem.internal");
}

/** @param {{ problem?: Problem, onRetry?: false | (() => void) }} props */
export function ProblemNotice({ problem, onRetry }) {
  if (!problem) return null;
  const { code, detail } = problem;
  const showDetail = detail && (DETAILED.includes(code) || !isKey(`problem.${code}`));
  const retry =
    onRetry && html`<${Button} look="small" onClick=${onRetry}>${t("common.retry")}<//>`;
  return html`
    <${Notice} tone="bad" role="alert" action=${retry}>
      <p>${problemText(problem)}</p>
      ${showDetail && html`<p class="notice-detail">${detail}</p>`}
    <//>
  `;
}

export function Loading() {
  return html`
    <div class="loading" role="status">
      <span class="spinner" />
      ${t("common.loading")}
    </div>
  `;
}

/** @param {{ icon: IconName, title: string, text?: string, children?: View }} props */
export function Empty({ icon, title, text, children }) {
  return html`
    <div class="empty">
      <span class="empty-icon"><${Icon} name=${icon} /></span>
      <p class="empty-title">${title}</p>
      ${text && html`<p class="muted">${text}</p>`} ${children}
    </div>
  `;
}
