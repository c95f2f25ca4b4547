import { Notice } from "../../components/feedback.js";
import { t } from "../../i18n/index.js";
import { api } from "../../lib/api.js";
import { formatBytes } from "../../lib/format.js";
import { usePolling } from "../../lib/hooks.js";
import { html, useEffect, useState } from "../../lib/preact.js";

const ACTIVE_MS = 700;
const IDLE_MS = 2000;

/** @param {{ task: Api.ModelTask, hint: string }} props */
function Task({ task: { kind, model, done, total }, hint }) {
  const percent = total ? `${Math.min(100, Math.floor((100 * done) / total))}%` : "";
  const bytes = [done, total]
    .filter((it, index) => it || index === 0)
    .map(formatBytes)
    .join(" / ");
  const label = t(`model.${kind}`);
  return html`
    <div class="model-progress">
      <div>
        <strong role="status">${label}</strong>
        <span>${[kind === "download" && bytes, percent].filter(Boolean).join(" · ")}</span>
      </div>
      <progress aria-label=${label} ...${total ? { max: total, value: done } : {}} />
      <div class="hint">
        <span>${hint}</span>
        <span class="truncate">${model}</span>
      </div>
    </div>
  `;
}

/**
 * What an embedded model is busy with. A turn may start a download too, and beside a remote model
 * a decision still can.
 * @param {{ busy: boolean, hint?: string }} props
 */
export function ModelProgress({ busy, hint = t("model.once") }) {
  const [model, setModel] = useState(/** @type {Api.Model | null} */ (null));
  // A failed look is not shown: the chat itself says when the server is away.
  const look = () => void api("GET", "/v1/model").then(setModel, () => {});
  const isRemote = model && !/^(local|matcher)/.test(model.name);
  useEffect(look, []);
  usePolling(look, busy || model?.task ? ACTIVE_MS : isRemote ? null : IDLE_MS);

  if (model?.task) return html`<${Task} task=${model.task} hint=${hint} />`;
  if (!model?.error) return null;
  return html`
    <${Notice} tone="bad" role="alert">
      <p>${t("model.failed")}</p>
      <p class="notice-detail">${model.error}</p>
    <//>
  `;
}
