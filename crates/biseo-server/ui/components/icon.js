import { html } from "../lib/preact.js";

const CIRCLE = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18z";

/** Strokes on a grid of 24. */
const PATHS = {
  alert: "M12 4 2.8 19.5h18.4zM12 10v4.5M12 17v.01",
  arrow: "M5 12h14M13 6l6 6-6 6",
  bell: "M6 17V11a6 6 0 0 1 12 0v6l1.5 2h-15zM10.5 21.5h3",
  back: "m15 6-6 6 6 6",
  braces:
    "M9 4C6 4 7 8 6.5 10 6.2 11.2 5 12 4 12c1 0 2.2.8 2.5 2C7 16 6 20 9 20M15 4c3 0 2 4 2.5 6 .3 1.2 1.5 2 2.5 2-1 0-2.2.8-2.5 2-.5 2 .5 6-2.5 6",
  calendar: "M4 6h16v14H4zM4 10.5h16M8.5 3.5v4M15.5 3.5v4",
  card: "M3 5h18v14H3zM7 10h5M7 14h10",
  chart: "M4 4v16h16M9 16v-4M13.5 16V7M18 16v-6",
  chat: "M6 4h12a2 2 0 0 1 2 2v9a2 2 0 0 1-2 2h-7l-5 4v-4a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2z",
  check: "m5 12.5 4.5 4.5L19 7.5",
  chevron: "m9 6 6 6-6 6",
  clock: `${CIRCLE}M12 7.5V12l3 2`,
  close: "M6 6l12 12M18 6 6 18",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  done: `${CIRCLE}m-4 9.5 2.8 2.8L16 9.5`,
  down: "M12 5v14M6 13l6 6 6-6",
  download: "M12 4v11M7.5 10.5 12 15l4.5-4.5M4 16v4h16v-4",
  edit: "M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5",
  file: "M6 3h8l5 5v13H6zM14 3v5h5",
  flip: "M4 8h15M15 4l4 4-4 4M20 16H5M9 12l-4 4 4 4",
  fork: "M12 21v-8L5 5M12 13l7-8M5 10V5h5M19 10V5h-5",
  inbox: "M3 13l3-8h12l3 8v6H3zM3 13h5l1.5 2.5h5L16 13h5",
  info: `${CIRCLE}M12 11v5M12 8v.01`,
  key: "M8 12a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM11 13l9-9M16.5 7.5l3 3",
  link: "M10 14l4-4M11 7l2-2a4.2 4.2 0 0 1 6 6l-2 2M13 17l-2 2a4.2 4.2 0 0 1-6-6l2-2",
  memory: "M6 3h12v18l-6-4.5L6 21z",
  menu: "M4 7h16M4 12h16M4 17h16",
  model: "M7 7h10v10H7zM10 3v4M14 3v4M10 17v4M14 17v4M3 10h4M3 14h4M17 10h4M17 14h4",
  moon: "M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5z",
  play: "M8 5v14l11-7z",
  plus: "M12 5v14M5 12h14",
  receipt: "M5 3h14v18l-3.5-2-3.5 2-3.5-2L5 21zM9 8h6M9 12h6",
  screen: "M3 5h18v11H3zM8 20h8M12 16v4",
  search: "M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM16 16l4.5 4.5",
  settings: "M4 7h9M17 7h3M4 17h3M11 17h9M15 5v4M9 15v4",
  signOut: "M10 4H5v16h5M10 12h10M16 8l4 4-4 4",
  stop: "M7 7h10v10H7z",
  sun: "M12 8a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM12 2.5v2M12 19.5v2M2.5 12h2M19.5 12h2M5.3 5.3l1.4 1.4M17.3 17.3l1.4 1.4M5.3 18.7l1.4-1.4M17.3 6.7l1.4-1.4",
  table: "M4 5h16v14H4zM4 10h16M4 14.5h16M10 10v9",
  tool: "M13 3 5 13.5h6L10.5 21 19 10.5h-6z",
  trace: "M4 6h8M8 12h9M14 18h6",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  undo: "M9 5 4 10l5 5M4 10h10.5a5 5 0 0 1 0 10H11",
  up: "M12 19V5M6 11l6-6 6 6",
  upload: "M12 15V4M7.5 8.5 12 4l4.5 4.5M4 16v4h16v-4",
  user: "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM4.5 20.5c1-7 14-7 15 0",
  users:
    "M9 5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7zM2.5 19.5c1-6 12-6 13 0M16 5.3a3.5 3.5 0 0 1 0 6.4M18.5 15.5c1.7.7 2.7 2 3 4",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {{ name: IconName }} props */
export function Icon({ name }) {
  return html`
    <svg class="icon icon-${name}" viewBox="0 0 24 24" aria-hidden="true">
      <path d=${PATHS[name]} />
    </svg>
  `;
}

export function Logo() {
  return html`<img class="logo" src="/ui/logo.svg" alt="" width="32" height="32" />`;
}
