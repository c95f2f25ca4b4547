// What follows a view's button: its inputs, the tool's questions, and the preview.

import { nameSession, Proposal } from "../../changes/proposal-dialog.js";
import { Dialog } from "../../components/dialog.js";
import { Loading, Notice, ProblemNotice } from "../../components/feedback.js";
import { Field, Form } from "../../components/form.js";
import { pick, t } from "../../i18n/index.js";
import { api, path, sessionPath } from "../../lib/api.js";
import { revealControls } from "../../lib/format.js";
import { useLoad } from "../../lib/hooks.js";
import { html, useRef, useState } from "../../lib/preact.js";
import { randomId } from "../../lib/random-id.js";
import { refreshLists } from "../../state/lists.js";
import { language } from "../../state/preferences.js";

/** The one conversation that all of an agent's buttons are traced in. */
const SESSION = "buttons";

/**
 * The call's arguments, with each filled-in input at its place. The server reads numbers from text.
 * @param {Api.Agent} agent
 * @param {Api.Call} call
 * @param {Record<string, string>} values
 */
function argumentsOf(agent, { tool, args }, values) {
  const all = structuredClone(args);
  for (const [argument, text] of Object.entries(values).filter(([, text]) => text.trim())) {
    const names = argument.split(".");
    let schema = agent.tools.find((it) => it.name === tool)?.parameters;
    /** @type {any} */
    let place = all;
    names.forEach((name, depth) => {
      schema = schema?.items ?? schema?.properties?.[name];
      const isList = schema?.type === "array";
      if (depth < names.length - 1) place = place[name] ??= isList ? [] : {};
      else place[name] = isList ? text.split(",") : text;
    });
  }
  return all;
}

/** @param {{ input: Api.Input, autofocus: boolean }} props */
function InputField({ input: { argument, label, hint, optional, options }, autofocus }) {
  return html`
    <${Field}
      name=${argument}
      label=${optional ? t("view.optional", { label }) : label}
      hint=${hint && t("view.example", { hint })}
      options=${options.length > 0 && options.map((it) => [it.value, it.label])}
      required=${!optional}
      autofocus=${autofocus}
    />
  `;
}

/**
 * @param {{
 *   agent: Api.Agent,
 *   button: Api.ViewButton,
 *   item: Api.Item,
 *   onChange: () => void,
 *   onClose: () => void,
 * }} props
 */
export function CallDialog({ agent, button: { label, target, inputs }, item, onChange, onClose }) {
  const [turn, setTurn] = useState(/** @type {Api.Turn | null} */ (null));
  const undecided = useRef(/** @type {Api.Approval[]} */ ([]));
  /**
   * @param {string} route
   * @param {unknown} json
   */
  const send = async (route, json) => {
    const options = { json, query: { language: language.value }, key: randomId() };
    /** @type {Api.Turn} */
    const answer = await api("POST", sessionPath(agent.name, SESSION) + route, options);
    nameSession(answer, t("view.session", { agent: pick(agent.label) }));
    undecided.current = answer.approvals;
    if (answer.receipts.length > 0) onChange();
    setTurn(answer);
  };
  /** @param {Record<string, string>} values */
  const call = async (values) => {
    if (target.kind !== "call") return;
    await send("/calls", { tool: target.tool, args: argumentsOf(agent, target, values) });
  };
  const { problem, reload } = useLoad(async () => inputs.length === 0 && call({}), []);
  const decided = () => {
    undecided.current = [];
    onChange();
  };
  // Closing the preview is a no. Should that not arrive, the change only waits in the inbox.
  const close = () => {
    for (const { id } of undecided.current) {
      api("POST", path`/v1/approvals/${id}`, { json: { approve: false } }).then(
        refreshLists,
        refreshLists,
      );
    }
    onClose();
  };

  const isQuestion = turn?.calls.at(-1)?.refused_by === "question";
  const isRefused = turn && !isQuestion && turn.calls.at(-1)?.outcome === "refused";
  const content = () => {
    if (inputs.length > 0 && (!turn || isRefused)) {
      return html`
        <${Form} key="inputs" submit=${t("view.next")} onSubmit=${call} onCancel=${close}>
          ${item.title && html`<p class="item-quote">${revealControls(item.title)}</p>`}
          ${inputs.map((it, place) => html`<${InputField} input=${it} autofocus=${place === 0} />`)}
          ${turn && html`<${Notice} tone="bad" role="alert"><p class="item-text">${turn.reply}</p><//>`}
        <//>
      `;
    }
    if (problem) return html`<${ProblemNotice} problem=${problem} onRetry=${reload} />`;
    if (!turn) return html`<${Loading} />`;
    if (!isQuestion) return html`<${Proposal} turn=${turn} onChange=${decided} />`;
    /** @param {Record<string, string>} values */
    const answer = (values) => send("/turns", values);
    return html`
      <${Form} key=${turn.reply} submit=${t("view.next")} onSubmit=${answer} onCancel=${close}>
        <p class="item-text">${turn.reply}</p>
        <${Field} name="text" label=${t("view.answer")} required autofocus />
      <//>
    `;
  };
  return html`<${Dialog} title=${label} onClose=${close}>${content()}<//>`;
}
