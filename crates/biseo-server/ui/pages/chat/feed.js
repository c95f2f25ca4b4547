import { api, asProblem, list, sessionPath, withQuery } from "../../lib/api.js";
import { parseJson } from "../../lib/json.js";
import { Store } from "../../lib/store.js";
import { announce } from "../../state/announcer.js";
import { refreshAuth } from "../../state/auth.js";
import { refreshLists } from "../../state/lists.js";
import { acknowledge } from "../../state/outbox.js";

const STEP_TYPES = [
  "start",
  "model",
  "sent_back",
  "intent",
  "call",
  "decision",
  "assessment",
  "trimmed",
  "reply",
];
const STEPS_PER_PAGE = 100;
const RECONNECT_MS = [500, 1000, 2000, 5000, 10_000];

/**
 * @typedef {object} FeedState
 * @property {"loading" | "ready" | "deleted"} phase
 * @property {Api.Step[]} steps The end of the session's log, with no gap.
 * @property {string | null} earlier The cursor for the steps before those.
 * @property {boolean} [offline]
 * @property {number} [stalledAt] The last step of an unfinished turn that nothing is running.
 * @property {import("../../lib/api.js").Problem} [problem]
 */

/**
 * One session's steps, read from the end and then followed over one event stream.
 * @extends {Store<FeedState>}
 */
export class Feed extends Store {
  /** The model's text so far. It is apart from the steps so that a piece redraws only itself. */
  draft = new Store("");
  #draftIsWhole = false;
  /** @type {EventSource | undefined} */
  #source;
  #timer = 0;
  #failures = 0;
  #closed = false;

  /**
   * @param {string} agent
   * @param {string} session
   * @param {boolean} isNew
   */
  constructor(agent, session, isNew) {
    super({ phase: isNew ? "ready" : "loading", steps: [], earlier: null });
    this.agent = agent;
    this.session = session;
    this.url = sessionPath(agent, session);
  }

  get lastSeq() {
    return this.value.steps.at(-1)?.seq ?? 0;
  }

  open = async () => {
    document.addEventListener("visibilitychange", this.#follow);
    if (this.value.phase === "loading") {
      this.patch({ problem: undefined });
      try {
        await this.loadEarlier();
      } catch (error) {
        // A session is stored with its first turn, so one that is not found is simply empty.
        const problem = asProblem(error);
        if (problem.code !== "not_found") return this.patch({ problem });
      }
      this.patch({ phase: "ready" });
    }
    this.#follow();
  };

  close() {
    this.#closed = true;
    document.removeEventListener("visibilitychange", this.#follow);
    this.#disconnect();
  }

  /** Reads further back, at least as far as the start of a turn. */
  loadEarlier = async () => {
    /** @type {Api.Step[]} */
    const older = [];
    let cursor = this.value.earlier;
    do {
      const page = await list(`${this.url}/events`, { order: "desc", cursor }, STEPS_PER_PAGE);
      older.unshift(...page.items.reverse());
      cursor = page.next;
    } while (cursor && !older.some((step) => step.type === "start"));
    this.patch({ steps: [...older, ...this.value.steps], earlier: cursor });
    older.forEach((step) => step.type === "start" && acknowledge(this.agent, this.session, step));
  };

  /** Reads what the stream has not brought yet, so that an answer shows also while it is down. */
  catchUp = async () => {
    const { items } = await list(`${this.url}/events`, { cursor: this.lastSeq });
    items.forEach((step) => this.#add(step));
  };

  async cancel() {
    const { cancelled } = await api("POST", `${this.url}/cancel`);
    if (!cancelled) await this.#noteIfStalled();
  }

  /** The stream cannot tell a slow turn from one whose process has died. */
  async #noteIfStalled() {
    const last = this.value.steps.at(-1);
    if (!last || last.type === "reply") return;
    /** @type {Api.Session | null} */
    const session = await api("GET", this.url).catch(() => null);
    if (session && !session.running) this.patch({ stalledAt: session.last_seq });
  }

  /** Browsers allow six connections to a host, so a hidden tab gives its own back. */
  #follow = () => {
    this.#disconnect();
    if (this.#closed || document.hidden || this.value.phase !== "ready") return;
    const source = new EventSource(withQuery(`${this.url}/events`, { cursor: this.lastSeq }));
    this.#source = source;
    source.onopen = () => {
      this.#failures = 0;
      // The server sends a running draft again from its beginning.
      this.draft.set("");
      this.patch({ offline: false });
      this.#noteIfStalled();
    };
    source.onerror = () => this.#reconnect(source.readyState === EventSource.CLOSED);
    for (const type of STEP_TYPES) {
      source.addEventListener(type, ({ data }) => this.#receive(parseJson(data)));
    }
    source.addEventListener("text", ({ data }) => {
      this.draft.set((this.#draftIsWhole ? "" : this.draft.value) + JSON.parse(data).text);
      this.#draftIsWhole = false;
      if (this.value.stalledAt) this.patch({ stalledAt: undefined });
    });
    source.addEventListener("deleted", () => {
      this.#disconnect();
      this.patch({ phase: "deleted" });
      refreshLists();
    });
  };

  /** @param {boolean} wasRefused */
  #reconnect(wasRefused) {
    this.#disconnect();
    this.draft.set("");
    // An EventSource does not say why it was refused; the sign-in may have expired.
    if (wasRefused) refreshAuth().catch(() => {});
    if (this.#failures > 0) this.patch({ offline: true });
    const delay = RECONNECT_MS[Math.min(this.#failures++, RECONNECT_MS.length - 1)];
    this.#timer = setTimeout(this.#follow, delay);
  }

  #disconnect() {
    clearTimeout(this.#timer);
    this.#source?.close();
  }

  /**
   * A step from the stream, which also says where drafts end.
   * @param {Api.Step} step
   */
  #receive(step) {
    if (step.type === "model") this.#draftIsWhole = true;
    if (step.type === "reply" || step.type === "sent_back") this.draft.set("");
    this.#add(step);
  }

  /** @param {Api.Step} step */
  #add(step) {
    if (this.#closed || step.seq <= this.lastSeq) return;
    this.patch({ steps: [...this.value.steps, step] });
    if (step.type === "start") acknowledge(this.agent, this.session, step);
    if (step.type === "reply") {
      const warnings = (step.warnings ?? []).map((it) => it.message);
      announce([step.text, ...warnings.filter((it) => !step.text.includes(it))].join("\n"));
    }
    if (step.type === "reply" || step.seq === 1) refreshLists();
  }
}
