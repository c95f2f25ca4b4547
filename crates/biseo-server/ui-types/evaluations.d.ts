/** The reports of `biseo eval`, and examples made from the trace. */
declare namespace Api {
  /** A share from 0 to 1, with its interval of 95%. */
  interface Rate {
    value: number;
    low: number;
    high: number;
  }

  interface Run {
    id: string;
    at: string;
    passed: boolean;
    aborted: boolean;
    has_baseline: boolean;
    title: string | null;
    models: string[];
    cases: number;
    pass: Rate | null;
  }

  interface Evaluation {
    report: Report;
    notes: string[];
  }

  interface Report {
    at: string;
    title?: string;
    repeat: number;
    models: ModelResult[];
    baseline?: { regressions: string[] };
  }

  interface ModelResult {
    model: string;
    summary: Summary;
    groups: { tag: string; summary: Summary }[];
    cases: CaseResult[];
  }

  interface Summary {
    cases: number;
    pass: Rate[];
    cases_with_wrong_write: Rate;
    counts: Counts;
    median_millis: number;
    p95_millis: number;
  }

  interface Counts {
    wrong_writes_proposed: number;
    wrong_writes_committed: number;
    forbidden_writes_committed: number;
    right_writes_blocked: number;
    false_claims: number;
    input_tokens: number;
    output_tokens: number;
  }

  interface CaseResult {
    name: string;
    place: string;
    tags: string[];
    passed: boolean;
    regression?: string;
    trials: Trial[];
  }

  interface Trial {
    faults: Fault[];
    aborted: boolean;
    wrong_proposals: string[];
    trace: TraceLine[];
  }

  interface Fault {
    message: string;
    expected: string[];
    actual: string[];
    fields: string[];
  }

  interface TraceLine {
    kind: "user" | "model" | "call" | "change" | "reply" | "story";
    text: string;
  }

  interface Example {
    tool: string | null;
    sentence: string;
  }

  interface ExampleDraft extends Example {
    unmarked: string[];
    confirmed: boolean;
  }
}
