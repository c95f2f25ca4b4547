/** @type {Record<Api.CallStep["outcome"] | Api.Verdict | Api.AssessmentStep["ruling"], Tone>} */
const TONES = {
  ok: "good",
  waiting: "caution",
  refused: "bad",
  error: "bad",
  unknown: "bad",
  approved: "good",
  rejected: "bad",
  expired: "caution",
  replaced: "caution",
  outdated: "caution",
  answered: "accent",
  clear: "good",
  flagged: "caution",
  unsure: "caution",
  partial: "caution",
  failed: "bad",
};

/**
 * A step's colour, the same in the waterfall and in the list.
 * @param {Api.Step} step
 * @returns {Tone}
 */
export function toneOf(step) {
  switch (step.type) {
    case "model":
      return "accent";
    case "call":
      return step.refused_by === "question" ? "caution" : TONES[step.outcome];
    case "decision":
      return TONES[step.verdict];
    case "assessment":
      return TONES[step.ruling];
    case "sent_back":
      return "caution";
    default:
      return "neutral";
  }
}
