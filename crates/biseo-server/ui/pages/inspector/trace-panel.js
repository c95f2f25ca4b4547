import { Badge, Empty } from "../../components/feedback.js";
import { Icon } from "../../components/icon.js";
import { t } from "../../i18n/index.js";
import { formatDuration } from "../../lib/format.js";
import { useElement } from "../../lib/hooks.js";
import { html, useEffect, useLayoutEffect, useState } from "../../lib/preact.js";
import { mayAuthor } from "../../state/auth.js";
import { wasStopped } from "../chat/turns.js";
import { AddExample } from "./add-example.js";
import { SaveCase } from "./save-case.js";
import { StepView } from "./step-view.js";
import { spansOf, Waterfall } from "./waterfall.js";

/** @import { Feed } from "../chat/feed.js" */
/** @import { Turn } from "../chat/turns.js" */

const STATUS_TONES = {
  done: "good",
  waiting: "caution",
  failed: "bad",
  stopped: "neutral",
  open: "accent",
};

/** @param {{ agent: Api.Agent, feed: Feed, turn: Turn }} props */
function TurnDetails({ agent, feed, turn: { start, steps, reply } }) {
  const usages = steps.flatMap((step) => (step.type === "model" ? [step.usage] : []));
  const input = usages.reduce((sum, it) => sum + it.input, 0);
  const output = usages.reduce((sum, it) => sum + it.output, 0);
  return html`
    <div class="trace-details">
      ${
        mayAuthor() &&
        start.input === "message" &&
        reply &&
        html`<${AddExample} agent=${agent} sessionUrl=${feed.url} seq=${start.seq} />`
      }
      <${Waterfall}
        steps=${steps}
        note=${input + output > 0 && t("trace.tokens", { input, output })}
      />
      <ol class="steps">
        ${steps.map((step) => html`<${StepView} key=${step.seq} agent=${agent.name} step=${step} />`)}
      </ol>
    </div>
  `;
}

/** @param {{ agent: Api.Agent, feed: Feed, turn: Turn, open: boolean, onToggle: () => void }} props */
function TurnTrace({ agent, feed, turn, open, onToggle }) {
  const { start, reply, steps } = turn;
  const status = reply && wasStopped(reply) ? "stopped" : (reply?.status ?? "open");
  return html`
    <section class="trace-turn" data-seq=${start.seq}>
      <h2>
        <button type="button" aria-expanded=${open} onClick=${onToggle}>
          <${Icon} name="chevron" />
          <span class="truncate">${start.text ?? t(`input.${start.input}`)}</span>
          <${Badge} tone=${STATUS_TONES[status]}>${t(`status.${status}`)}<//>
          <span class="duration">${formatDuration(spansOf(steps).total)}</span>
        </button>
      </h2>
      ${open && html`<${TurnDetails} agent=${agent} feed=${feed} turn=${turn} />`}
    </section>
  `;
}

/**
 * Every turn, with one unfolded: the one asked for, until a newer one begins.
 * @param {{ agent: Api.Agent, feed: Feed, turns: Turn[], wanted: { seq: number } | null }} props
 */
export function TracePanel({ agent, feed, turns, wanted }) {
  const newest = turns.at(-1)?.start.seq;
  const [openSeq, setOpenSeq] = useState(newest);
  const panel = useElement();
  /** @param {number | undefined} seq */
  const find = (seq) => panel.current?.querySelector(`[data-seq="${seq}"]`);

  useLayoutEffect(() => setOpenSeq(newest), [newest]);
  useLayoutEffect(() => void (wanted && setOpenSeq(wanted.seq)), [wanted]);
  useEffect(
    () => find(wanted?.seq)?.querySelector("button")?.focus({ preventScroll: true }),
    [wanted],
  );
  useEffect(() => void find(openSeq)?.scrollIntoView({ block: "start" }), [openSeq, wanted]);

  if (turns.length === 0)
    return html`<${Empty} icon="trace" title=${t("trace.empty")} text=${t("trace.emptyText")} />`;
  return html`
    <div ref=${panel} class="trace-turns">
      ${turns.map((turn) => {
        const { seq } = turn.start;
        const toggle = () => setOpenSeq(seq === openSeq ? undefined : seq);
        return html`
          <${TurnTrace}
            key=${seq}
            agent=${agent}
            feed=${feed}
            turn=${turn}
            open=${seq === openSeq}
            onToggle=${toggle}
          />
        `;
      })}
    </div>
    <div class="trace-foot"><${SaveCase} feed=${feed} /></div>
  `;
}
