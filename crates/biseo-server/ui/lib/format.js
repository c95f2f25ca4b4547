import { language } from "../state/preferences.js";

/**
 * "2026-07-14 (화)". Text that is no date stays as it is.
 * @param {string} text
 */
export function withWeekday(text) {
  const date = new Date(`${text}T00:00:00Z`);
  if (Number.isNaN(date.getTime()) || !date.toISOString().startsWith(`${text}T`)) return text;
  const weekday = date.toLocaleDateString(language.value, { weekday: "short", timeZone: "UTC" });
  return `${text} (${weekday})`;
}

/**
 * A moment in the browser's zone, with the year only if it is another.
 * @param {string} at
 */
export function formatMoment(at) {
  const date = new Date(at);
  return date.toLocaleString(language.value, {
    year: date.getFullYear() === new Date().getFullYear() ? undefined : "numeric",
    month: "short",
    day: "numeric",
    hour: "2-digit",
    minute: "2-digit",
    hourCycle: "h23",
  });
}

/** @param {string} at */
export function formatDay(at) {
  return new Date(at).toLocaleDateString(language.value, { dateStyle: "medium" });
}

/** @param {number} ms */
export function formatDuration(ms) {
  if (ms >= 1000) return `${(ms / 1000).toFixed(ms < 10_000 ? 2 : 1)} s`;
  return `${ms.toFixed(ms < 10 ? 1 : 0)} ms`;
}

/** @param {number} share From 0 to 1. */
export function formatPercent(share) {
  return `${(share * 100).toFixed(1)}%`;
}

/** @param {number} bytes */
export function formatBytes(bytes) {
  if (bytes < 1e6) return bytes < 1000 ? `${bytes} B` : `${Math.round(bytes / 1000)} kB`;
  return bytes >= 1e9 ? `${(bytes / 1e9).toFixed(2)} GB` : `${Math.round(bytes / 1e6)} MB`;
}

/**
 * Shows the controls that could make text read in another order than it is stored.
 * @param {string} text
 */
export function revealControls(text) {
  return text.replace(
    /[\u202a-\u202e\u2066-\u2069]/g,
    (it) => `\\u${it.charCodeAt(0).toString(16)}`,
  );
}
