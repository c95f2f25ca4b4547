/** Typed decisions, and cleaned mails. */
declare namespace Api {
  type QuestionType = "choice" | "score" | "noul";
  type Overflow = "windows" | "truncate" | "refuse";

  interface Prediction {
    answers: Record<string, Answer>;
    usage: {
      input_tokens: number;
      output_tokens: number;
      state_tokens: number;
      options?: Record<string, { total: number; distinct: number }>;
    };
    engine: string;
    warnings: Warning[];
    state_text?: string;
  }

  type Finding =
    | { type: "choice"; probabilities: Record<string, number> }
    | { type: "score"; score: number; probabilities: Record<string, number> }
    | { type: "noul"; noul: number };

  type Answer = Finding & {
    confidence: number;
    dropped?: Part;
    window?: Part & { index: number; count: number; agreeing: number };
    question_cut?: { instructions?: string; options: Record<string, string> };
  };

  /** A stretch of a state's text. `start` and `end` count code points. */
  interface Part {
    token_start: number;
    token_end: number;
    start: number;
    end: number;
  }

  interface CleanedMail {
    body: string;
    removed: { kind: "history" | "quote" | "signature" | "disclaimer"; text: string }[];
  }

  interface AssessmentStep extends AnyStep {
    type: "assessment";
    name: string;
    purpose: "route" | "watch" | "confirm" | "tool";
    ruling: "answered" | "clear" | "flagged" | "unsure" | "partial" | "failed";
    probabilities: Record<string, number>;
    engine: string;
    calibrated: boolean;
    notes?: string[];
  }
}
