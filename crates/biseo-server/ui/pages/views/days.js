// Items on a grid of days: a week by its hours, a month by its days, and on a phone a list.

import { Dialog } from "../../components/dialog.js";
import { t } from "../../i18n/index.js";
import { formatDays } from "../../lib/days.js";
import { revealControls } from "../../lib/format.js";
import { useMedia } from "../../lib/hooks.js";
import { html, useState } from "../../lib/preact.js";
import { Buttons, Lines, TONES } from "./blocks.js";

const PHONE = "(max-width: 640px)";
const USUAL_HOURS = [8, 19];
const DAY_MINUTES = 24 * 60;
/** An entry with no end is drawn an hour long, and none shorter than can be read. */
const [USUAL_MINUTES, LEAST_MINUTES] = [60, 30];

/**
 * @typedef {object} GridProps
 * @property {string[]} days
 * @property {string} today
 * @property {Api.Days} block
 * @property {(entry: Api.Entry) => void} onOpen
 */

/** @param {string} time */
const minutesOf = (time) => Number(time.slice(0, 2)) * 60 + Number(time.slice(3));

/** @param {Api.Entry} entry */
const isWithinADay = ({ first, last, start }) => start !== null && first === last;

/**
 * Whole days first, and then by the clock.
 * @param {Api.Days} block
 * @param {string} day
 */
function entriesOn({ entries }, day) {
  const start = (/** @type {Api.Entry} */ it) => (it.first === day && it.start) || "";
  return entries
    .filter((it) => it.first <= day && day <= it.last)
    .sort((a, b) => start(a).localeCompare(start(b)));
}

/**
 * A day's timed entries with their minutes. Those that overlap share the width in lanes.
 * @param {Api.Entry[]} entries
 */
function placed(entries) {
  /** @type {number[]} */
  let laneEnds = [];
  return entries.filter(isWithinADay).map((entry) => {
    const from = Math.min(minutesOf(entry.start ?? ""), DAY_MINUTES - LEAST_MINUTES);
    const end = entry.end === null ? from + USUAL_MINUTES : minutesOf(entry.end) || DAY_MINUTES;
    const to = Math.min(Math.max(end, from + LEAST_MINUTES), DAY_MINUTES);
    if (laneEnds.every((it) => it <= from)) laneEnds = [];
    const lane = [...laneEnds, 0].findIndex((it) => it <= from);
    laneEnds[lane] = to;
    return { entry, from, to, lane, lanes: laneEnds };
  });
}

/** @param {{ entry: Api.Entry, day: string, style?: object, onOpen: GridProps["onOpen"] }} props */
function EntryButton({ entry, day, style, onOpen }) {
  const { item, first, start } = entry;
  return html`
    <button
      type="button"
      class="entry tone-${TONES[item.tone]} ${item.tone}"
      style=${style}
      onClick=${() => onOpen(entry)}
    >
      ${first === day && start && html`<span class="entry-time">${start}</span> `}
      <span>${revealControls(item.title)}</span>
      ${item.badge && html`<span class="visually-hidden">, ${item.badge}</span>`}
    </button>
  `;
}

/** @param {GridProps & { day: string, parts: Intl.DateTimeFormatOptions, entries: Api.Entry[], look?: string }} props */
function Day({ day, today, block, parts, entries, look = "", onOpen }) {
  const mark = block.marks.find((it) => it.value === day);
  return html`
    <div
      class="day ${look} ${mark ? "marked" : ""}"
      role="group"
      aria-label=${formatDays(day, { dateStyle: "full" })}
    >
      <p class="day-head">
        <span class="day-name" aria-current=${day === today ? "date" : undefined}
          >${formatDays(day, parts)}</span
        >
        ${mark && html`<span class="day-mark">${mark.label}</span>`}
      </p>
      ${entries.map((entry) => html`<${EntryButton} entry=${entry} day=${day} onOpen=${onOpen} />`)}
    </div>
  `;
}

/** @param {GridProps} props */
function Week(props) {
  const { days, block, onOpen } = props;
  const columns = days.map((day) => placed(entriesOn(block, day)));
  const firstHour = Math.min(
    USUAL_HOURS[0],
    ...columns.flat().map((it) => Math.floor(it.from / 60)),
  );
  const endHour = Math.max(USUAL_HOURS[1], ...columns.flat().map((it) => Math.ceil(it.to / 60)));
  const hours = Array.from({ length: endHour - firstHour }, (_, hour) => firstHour + hour);
  /** @param {string} day */
  const head = (day) => html`
    <${Day}
      ...${props}
      day=${day}
      parts=${{ weekday: "short", day: "numeric" }}
      entries=${entriesOn(block, day).filter((it) => !isWithinADay(it))}
    />
  `;
  /** @type {(day: string, column: number) => View} */
  const timed = (day, column) => html`
    <div class="hours" role="group" aria-label=${formatDays(day, { dateStyle: "full" })}>
      ${columns[column].map(({ entry, from, to, lane, lanes }) => {
        const style = {
          "--from": from / 60 - firstHour,
          "--length": (to - from) / 60,
          "--lane": lane,
          "--lanes": lanes.length,
        };
        return html`<${EntryButton} entry=${entry} day=${day} style=${style} onOpen=${onOpen} />`;
      })}
    </div>
  `;
  return html`
    <div class="days week">
      <div />
      ${days.map(head)}
      <div class="hour-names" aria-hidden="true">
        ${hours.map((hour) => html`<span>${hour}:00</span>`)}
      </div>
      ${days.map(timed)}
    </div>
  `;
}

/** @param {GridProps} props */
function Month(props) {
  const { days, block } = props;
  const month = days[7].slice(0, 7);
  return html`
    <div class="days month">
      ${days.slice(0, 7).map((day) => html`<p class="weekday" aria-hidden="true">${formatDays(day, { weekday: "short" })}</p>`)}
      ${days.map(
        (day) => html`
          <${Day}
            ...${props}
            day=${day}
            parts=${{ day: "numeric" }}
            entries=${entriesOn(block, day)}
            look=${day.startsWith(month) ? "" : "outside"}
          />
        `,
      )}
    </div>
  `;
}

/** @param {GridProps} props */
function Agenda(props) {
  const { days, block, today } = props;
  const hasAnything = (/** @type {string} */ day) =>
    entriesOn(block, day).length > 0 || block.marks.some((it) => it.value === day);
  const shown = days.filter((day) => days.length === 7 || day === today || hasAnything(day));
  if (shown.length === 0) return html`<p class="muted">${t("view.noEntries")}</p>`;
  const parts = { month: "short", day: "numeric", weekday: "short" };
  return html`
    <div class="days agenda">
      ${shown.map((day) => html`<${Day} ...${props} day=${day} parts=${parts} entries=${entriesOn(block, day)} />`)}
    </div>
  `;
}

/** @param {Omit<GridProps, "onOpen"> & { onPress: import("./blocks.js").Press }} props */
export function Days({ onPress, ...props }) {
  const [open, setOpen] = useState(/** @type {Api.Entry | null} */ (null));
  const Grid = useMedia(PHONE) ? Agenda : props.days.length === 7 ? Week : Month;
  /** @type {import("./blocks.js").Press} */
  const press = (button, item) => {
    setOpen(null);
    onPress(button, item);
  };
  return html`
    <${Grid} ...${props} onOpen=${setOpen} />
    ${
      open &&
      html`
        <${Dialog} title=${revealControls(open.item.title)} onClose=${() => setOpen(null)}>
          <${Lines} item=${open.item} />
          <${Buttons} item=${open.item} onPress=${press} />
        <//>
      `
    }
  `;
}
