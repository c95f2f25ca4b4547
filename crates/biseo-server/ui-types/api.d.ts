/** What the UI reads of the HTTP API. `/openapi.json` describes all of it. */
declare namespace Api {
  type Text = Record<Language, string>;
  type Fields = Record<string, unknown>;

  interface Page<Item> {
    items: Item[];
    next: string | null;
  }

  interface Account {
    name: string;
    display_name: string;
    roles: string[];
    language: Language | null;
    time_zone: string | null;
    active: boolean;
    has_password: boolean;
    created_at: string;
  }

  interface SignIn {
    mode: "team" | "personal";
    needs_setup: boolean;
    time_zone: string;
    version: string;
    user: Account | null;
    csrf_token: string | null;
  }

  interface Invitation {
    user: Account;
    url: string;
    expires_at: string;
  }

  interface Token {
    id: string;
    label: string;
    created_at: string;
    expires_at: string | null;
    last_used_at: string | null;
  }

  interface Schema {
    type?: string | string[];
    format?: string;
    description?: string;
    enum?: unknown[];
    examples?: unknown[];
    items?: Schema;
    required?: string[];
    properties?: Record<string, Schema>;
  }

  interface Tool {
    name: string;
    description: string;
    effect: "read" | "write" | "action";
    parameters: Schema;
  }

  interface Collection {
    name: string;
    schema: Schema;
    labels: Record<string, Text>;
    formats: string[];
    feeds: string[];
    importers: string[] | null;
  }

  interface Agent {
    name: string;
    label: Text;
    description: Text;
    starters: Text[];
    tools: Tool[];
    collections: Collection[];
    memory: boolean;
    documents: boolean;
    views: ViewInfo[];
  }

  interface MemoryEntry {
    id: string;
    kind: "fact" | "message" | "reply";
    text: string;
    at: string;
    session?: string;
  }

  interface Artifact {
    name: string;
    version: number;
    media_type: string;
    size: number;
    at: string;
  }

  interface ModelTask {
    kind: "download" | "convert" | "read_prompt" | "fit";
    model: string;
    done: number;
    total: number;
  }

  interface Model {
    name: string;
    task: ModelTask | null;
    error: string | null;
  }

  interface Session {
    agent: string;
    id: string;
    title: string | null;
    updated_at: string;
    last_seq: number;
    running: boolean;
  }

  interface Warning {
    code: string;
    message: string;
  }

  interface Change {
    collection: string;
    id: string;
    before: Fields | null;
    after: Fields | null;
    hidden?: boolean;
  }

  interface Receipt {
    id: string;
    tool: string;
    summary: string;
    changes: Change[];
  }

  interface StoredReceipt extends Receipt {
    agent: string;
    session: string;
    at: string;
    undoable: boolean;
    undone: boolean;
    undoes: string | null;
  }

  type Verdict = "approved" | "rejected" | "expired" | "replaced" | "outdated";

  interface Approval extends Receipt {
    warnings?: Warning[];
  }

  interface StoredApproval extends Approval {
    agent: string;
    session: string;
    args: unknown;
    at: string;
    expires_at: string;
    verdict?: Verdict | null;
  }

  type Status = "done" | "waiting" | "failed";

  interface Turn {
    agent: string;
    session: string;
    status: Status;
    reply: string;
    calls: { outcome: string; refused_by?: Check["check"] }[];
    approvals: Approval[];
    receipts: Receipt[];
    warnings: Warning[];
  }

  interface Check {
    check:
      | "allowlist"
      | "schema"
      | "budget"
      | "access"
      | "no_condition"
      | "tool"
      | "question"
      | "approval"
      | "limit"
      | "cut_off";
    verdict: "passed" | "refused" | "waiting";
  }

  /** A moment (`date`…) or a period to search (`first`…). */
  interface DateReading {
    date?: string;
    time?: string;
    end_date?: string;
    end_time?: string;
    rrule?: string;
    first?: string;
    last?: string;
    times?: [string, string];
  }

  interface AnyStep {
    seq: number;
    at: string;
    warnings?: Warning[];
  }

  interface StartStep extends AnyStep {
    type: "start";
    input:
      | "message"
      | "approve"
      | "reject"
      | "undo"
      | "import"
      | "state"
      | "memory"
      | "file"
      | "call"
      | "settle";
    text: string | null;
    asked_at: string;
    language: Language;
  }

  interface ModelStep extends AnyStep {
    type: "model";
    model: string;
    text: string;
    usage: { input: number; output: number };
    calls?: { tool: string; arguments: string }[];
  }

  interface UnknownAction {
    id: string;
    agent: string;
    session: string;
    at: string;
    tool: string;
    args: unknown;
    reason: string;
  }

  interface CallStep extends AnyStep {
    type: "call";
    action?: string;
    tool: string;
    args: unknown;
    outcome: "ok" | "waiting" | "refused" | "error" | "unknown";
    refused_by?: Check["check"];
    reason?: string;
    result?: unknown;
    dates: { words: string; read_as: DateReading }[];
    state: Fields;
    artifacts?: Artifact[];
    approval?: Approval;
    receipt?: Receipt;
    all_users?: boolean;
    agent?: string;
    checks: Check[];
    timing?: { started_at: string; ended_at: string };
  }

  interface ReplyStep extends AnyStep {
    type: "reply";
    status: Status;
    text: string;
    doubt?: string;
  }

  type Step =
    | StartStep
    | ModelStep
    | CallStep
    | ReplyStep
    | AssessmentStep
    | (AnyStep & { type: "sent_back"; reason: string })
    | (AnyStep & { type: "intent"; tool: string })
    | (AnyStep & { type: "decision"; approval: string; summary: string; verdict: Verdict })
    | (AnyStep & { type: "trimmed"; from: number });
}
