import { Warnings } from "../../changes/warnings.js";
import { Button, IconButton } from "../../components/button.js";
import { t } from "../../i18n/index.js";
import { useElement } from "../../lib/hooks.js";
import { html, useEffect, useMemo, useState } from "../../lib/preact.js";
import { tabStorage } from "../../lib/storage.js";
import { useStore } from "../../lib/store.js";
import { Page } from "../../shell/page.js";
import { language } from "../../state/preferences.js";
import { ModelProgress } from "../chat/model-progress.js";
import { sharedWarnings } from "./comparison.js";
import { DEMOS, demoSetup } from "./demos.js";
import { QuestionList } from "./question-list.js";
import { Runner } from "./runner.js";
import { hasFaults, nameOf } from "./setup.js";
import { StateList } from "./state-list.js";

/** @import { Demo } from "./demos.js" */
/** @import { Question, Setup, State } from "./setup.js" */

/** @typedef {{ demo: Demo, edits: Partial<Record<Demo, Setup>> }} Draft */

/**
 * The open demonstration, and what was made of each. The tab keeps them until sign-out.
 * @param {string} user
 */
function useDraft(user) {
  const key = `draft.${user}.playground`;
  const [draft, setDraft] = useState(
    /** @returns {Draft} */ () => tabStorage.get(key) ?? { demo: DEMOS[0], edits: {} },
  );
  /** @param {Partial<Draft>} changes */
  const patch = (changes) => {
    setDraft({ ...draft, ...changes });
    tabStorage.set(key, { ...draft, ...changes });
  };
  const { demo, edits } = draft;
  const original = useMemo(() => demoSetup(demo, language.value), [demo, language.value]);
  return {
    demo,
    setup: edits[demo] ?? original,
    isEdited: Boolean(edits[demo]),
    open: (/** @type {Demo} */ demo) => patch({ demo }),
    edit: (/** @type {Setup | undefined} */ setup) => patch({ edits: { ...edits, [demo]: setup } }),
  };
}

/** @param {ReturnType<typeof useDraft>} props */
function Demos({ demo, isEdited, open, edit }) {
  return html`
    <div class="playground-part">
      <div class="segmented demos" role="group" aria-label=${t("playground.demos")}>
        ${DEMOS.map(
          (it) => html`
            <button type="button" aria-pressed=${it === demo} onClick=${() => open(it)}>
              ${t(`demo.${it}`)}
            </button>
          `,
        )}
      </div>
      <div class="demo-note">
        <p class="muted">${t(`demo.${demo}Text`)}</p>
        <${IconButton}
          look="quiet small"
          icon="undo"
          label=${t("playground.reset")}
          inactive=${!isEdited}
          onClick=${() => edit(undefined)}
        />
      </div>
    </div>
  `;
}

/** @param {{ user: Api.Account }} props */
export function PlaygroundPage({ user }) {
  const draft = useDraft(user.name);
  const { demo, setup, edit } = draft;
  const runner = useMemo(() => new Runner(), []);
  const { queue, total } = useStore(runner);
  const isRunning = queue.length > 0;
  // Faults show only once a run has been refused, so that a new question is not born red.
  const [refusals, setRefusals] = useState(0);
  const root = useElement();
  useEffect(() => runner.stop, [demo]);
  useEffect(() => {
    const faulty = root.current?.querySelector("[aria-invalid]");
    if (faulty instanceof HTMLElement) faulty.focus();
  }, [refusals]);

  const run = () => {
    if (hasFaults(setup)) return setRefusals(refusals + 1);
    setRefusals(0);
    runner.run(setup);
  };
  const columns = setup.states.flatMap((state) => {
    const result = runner.resultOf(state, setup.questions);
    const holds = result && !result.stale && !queue.includes(state.key) && result.answered;
    return holds ? [{ ...holds, key: state.key, name: nameOf(state) }] : [];
  });
  const shared = { columns, strict: refusals > 0 };

  const actions = html`
    <span class="hint run-progress" role="status">
      ${
        isRunning &&
        html`
          <span class="spinner" />
          ${t("playground.progress", { number: total - queue.length + 1, total })}
        `
      }
    </span>
    <${Button}
      look=${isRunning ? "" : "primary"}
      icon=${isRunning ? "stop" : "play"}
      onClick=${isRunning ? runner.stop : run}
    >
      ${t(isRunning ? "chat.stop" : "playground.run")}
    <//>
  `;
  return html`
    <${Page} title=${t("playground.title")} wide actions=${actions}>
      <div ref=${root} class="playground">
        <${Demos} ...${draft} />
        ${isRunning && html`<${ModelProgress} busy hint=${t("playground.once")} />`}
        <${QuestionList}
          questions=${setup.questions}
          onChange=${(/** @type {Question[]} */ questions) => edit({ ...setup, questions })}
          ...${shared}
        />
        <div class="playground-part"><${Warnings} warnings=${sharedWarnings(columns)} /></div>
        <${StateList}
          setup=${setup}
          runner=${runner}
          onChange=${(/** @type {State[]} */ states) => edit({ ...setup, states })}
          ...${shared}
        />
      </div>
    <//>
  `;
}
