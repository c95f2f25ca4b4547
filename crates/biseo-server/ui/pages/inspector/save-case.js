import { Button } from "../../components/button.js";
import { CopyButton } from "../../components/copy-field.js";
import { Dialog } from "../../components/dialog.js";
import { Loading, ProblemNotice } from "../../components/feedback.js";
import { t } from "../../i18n/index.js";
import { api } from "../../lib/api.js";
import { download } from "../../lib/download.js";
import { useElement, useLoad } from "../../lib/hooks.js";
import { html, useState } from "../../lib/preact.js";

/** @import { Feed } from "../chat/feed.js" */

/** @param {{ feed: Feed, onClose: () => void }} props */
function CaseDialog({ feed, onClose }) {
  /** @type {() => Promise<string>} */
  const load = async () => (await api("GET", `${feed.url}/case`)).yaml;
  const { value: yaml, problem, reload } = useLoad(load, []);
  /** @type {{ current: HTMLTextAreaElement | null }} */
  const source = useElement();
  // The name stands in a command, so it has nothing that a shell reads.
  const name = `case-${feed.session.replace(/[^\w-]/g, "").slice(0, 8)}.yaml`;

  const content = () => {
    if (problem) return html`<${ProblemNotice} problem=${problem} onRetry=${reload} />`;
    if (yaml === undefined) return html`<${Loading} />`;
    const save = () =>
      download(name, new Blob([source.current?.value ?? yaml], { type: "application/yaml" }));
    return html`
      <p class="muted">${t("case.text")}</p>
      <textarea
        ref=${source}
        class="input mono case-yaml"
        spellcheck=${false}
        autocapitalize="off"
        aria-label="YAML"
        defaultValue=${yaml}
      />
      <code class="command">${`biseo eval ${feed.agent} ${name}`}</code>
      <div class="form-actions">
        <${CopyButton} source=${source} />
        <${Button} look="primary" icon="download" onClick=${save}>${t("state.download")}<//>
      </div>
    `;
  };
  return html`<${Dialog} title=${t("case.save")} wide onClose=${onClose}>${content()}<//>`;
}

/**
 * The chat as a case for `biseo eval`.
 * @param {{ feed: Feed }} props
 */
export function SaveCase({ feed }) {
  const [open, setOpen] = useState(false);
  return html`
    <${Button} look="small" icon="file" onClick=${() => setOpen(true)}>${t("case.save")}<//>
    ${open && html`<${CaseDialog} feed=${feed} onClose=${() => setOpen(false)} />`}
  `;
}
