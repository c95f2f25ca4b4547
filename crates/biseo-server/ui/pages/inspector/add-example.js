import { Button } from "../../components/button.js";
import { Dialog } from "../../components/dialog.js";
import { Notice, ProblemNotice } from "../../components/feedback.js";
import { Field, Form } from "../../components/form.js";
import { t } from "../../i18n/index.js";
import { api, asProblem, path } from "../../lib/api.js";
import { revealControls } from "../../lib/format.js";
import { useAction } from "../../lib/hooks.js";
import { html, useState } from "../../lib/preact.js";
import { announce } from "../../state/announcer.js";

/** The heading in a file of examples, which no tool with examples can be named. */
const NONE = "none";

/**
 * The dotted paths that a mark can name.
 * @param {Api.Schema | undefined} schema
 * @returns {string[]}
 */
function argumentPaths(schema) {
  return Object.entries((schema?.items ?? schema)?.properties ?? {}).flatMap(([name, inner]) => {
    const within = argumentPaths(inner);
    return within.length > 0 ? within.map((it) => `${name}.${it}`) : [name];
  });
}

/**
 * Puts a mark around the words that are selected, less the spaces that a double click takes along.
 * @param {HTMLTextAreaElement} field
 * @param {string} name
 */
function markSelection(field, name) {
  const selected = field.value.slice(field.selectionStart, field.selectionEnd);
  const words = selected.trim();
  const start = field.selectionStart + selected.indexOf(words);
  field.setRangeText(`[${name} ${words}]`, start, start + words.length, "end");
  if (!words) field.selectionEnd -= 1;
  field.focus();
}

/**
 * `onAdd` gives the server's reason if it refuses the example.
 * @param {{
 *   tools: Api.Tool[],
 *   draft: Api.ExampleDraft & { refusal?: string },
 *   onAdd: (example: Api.Example) => Promise<string>,
 *   onClose: () => void,
 * }} props
 */
function ExampleDialog({ tools, draft, onAdd, onClose }) {
  const [tool, setTool] = useState(draft.tool ?? NONE);
  const [refusal, setRefusal] = useState(draft.refusal ?? "");
  const options = [[NONE, t("example.none")], ...tools.map((it) => [it.name, it.name])];
  const paths = argumentPaths(tools.find((it) => it.name === tool)?.parameters);
  const doubts = [
    !draft.confirmed && t(draft.tool ? "example.unconfirmed" : "example.noCall"),
    draft.unmarked.length > 0 && t("example.unmarked", { names: draft.unmarked.join(", ") }),
  ].filter(Boolean);

  /** @type {(values: Record<string, string>, form: HTMLFormElement) => Promise<void>} */
  const submit = async (values, form) => {
    setRefusal("");
    const sentence = values.sentence.replace(/\s+/g, " ").trim();
    const reason = await onAdd({ tool: tool === NONE ? null : tool, sentence });
    setRefusal(reason);
    if (reason) form.sentence.focus();
  };
  /** @param {On<HTMLSelectElement>} event */
  const choose = (event) => {
    setTool(event.currentTarget.value);
    setRefusal("");
  };
  /** @param {string} name */
  const markButton = (name) => {
    /** @param {On<HTMLButtonElement>} event */
    const mark = (event) => {
      markSelection(event.currentTarget.form?.sentence, name);
      setRefusal("");
    };
    return html`<${Button} look="small" onClick=${mark}><code>${name}</code><//>`;
  };
  return html`
    <${Dialog} title=${t("example.add")} wide onClose=${onClose}>
      <${Form} submit=${t("example.submit")} onSubmit=${submit} onCancel=${onClose}>
        ${doubts.length > 0 && html`<${Notice} tone="caution">${doubts.join("\n")}<//>`}
        <${Field} label=${t("step.call")} options=${options} value=${tool} onChange=${choose} />
        <${Field}
          name="sentence"
          label=${t("example.sentence")}
          hint=${t("example.marks")}
          error=${refusal}
          rows="3"
          defaultValue=${draft.sentence}
          onInput=${() => setRefusal("")}
          spellcheck=${false}
          required
          autofocus
        />
        ${
          paths.length > 0 &&
          html`
            <fieldset class="card-actions mark-buttons">
              <legend class="hint">${t("example.markAs")}</legend>
              ${paths.map(markButton)}
            </fieldset>
          `
        }
      <//>
    <//>
  `;
}

/**
 * Teaches the matcher the message at `seq`: at once if its draft is beyond doubt, or else by a form.
 * @param {{ agent: Api.Agent, sessionUrl: string, seq: number }} props
 */
export function AddExample({ agent, sessionUrl, seq }) {
  const { run, busy, problem } = useAction();
  const [added, setAdded] = useState(/** @type {Api.Example | null} */ (null));
  const [draft, setDraft] = useState(
    /** @type {(Api.ExampleDraft & { refusal?: string }) | null} */ (null),
  );

  /** @param {Api.Example} example */
  const add = async ({ tool, sentence }) => {
    try {
      const json = { tool, sentence };
      setAdded(await api("POST", path`/v1/agents/${agent.name}/examples`, { json }));
    } catch (error) {
      const refused = asProblem(error);
      if (refused.code === "invalid_input" && refused.detail) return refused.detail;
      throw refused;
    }
    setDraft(null);
    announce(t("example.added"));
    return "";
  };
  const begin = async () => {
    if (added) return setDraft({ ...added, unmarked: [], confirmed: true });
    /** @type {Api.ExampleDraft} */
    const found = await api("GET", `${sessionUrl}/events/${seq}/example`);
    if (!found.confirmed || found.unmarked.length > 0) return setDraft(found);
    const refusal = await add(found);
    if (refusal) setDraft({ ...found, refusal });
  };

  return html`
    <div class="add-example">
      ${
        added &&
        html`
          <${Notice} tone="good">
            <p>${t("example.addedFor", { tool: added.tool ?? NONE })}</p>
            <p class="notice-detail">${revealControls(added.sentence)}</p>
          <//>
        `
      }
      <${Button}
        look="small"
        icon=${added ? "edit" : "plus"}
        busy=${busy}
        onClick=${() => run(begin)}
      >
        ${t(added ? "example.edit" : "example.add")}
      <//>
      <${ProblemNotice} problem=${problem} />
      ${
        draft &&
        html`
          <${ExampleDialog}
            tools=${agent.tools}
            draft=${draft}
            onAdd=${add}
            onClose=${() => setDraft(null)}
          />
        `
      }
    </div>
  `;
}
