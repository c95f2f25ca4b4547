import { api, credentials } from "../lib/api.js";
import { Store } from "../lib/store.js";
import { settleLanguage } from "./preferences.js";

/** Who is signed in. `expired` says that somebody was, until the server said otherwise. */
export const auth = new Store(
  /** @type {Api.SignIn & { expired?: boolean }} */ ({
    mode: "team",
    needs_setup: false,
    time_zone: "UTC",
    version: "",
    user: null,
    csrf_token: null,
  }),
);

/** @param {Api.SignIn} answer */
export function acceptSignIn(answer) {
  credentials.csrfToken = answer.csrf_token ?? "";
  if (answer.user) settleLanguage(answer.user);
  auth.set({ ...answer, expired: !answer.user && Boolean(auth.value.user || auth.value.expired) });
}

/** Whether the user may change how agents behave: an admin, or the one person of `biseo web`. */
export function mayAuthor() {
  return auth.value.mode === "personal" || Boolean(auth.value.user?.roles.includes("admin"));
}

/** @param {Api.Collection} collection */
export function mayImport({ importers }) {
  const { mode, user } = auth.value;
  return mode === "personal" || !importers || importers.some((role) => user?.roles.includes(role));
}

export async function refreshAuth() {
  acceptSignIn(await api("GET", "/auth/session"));
}

export async function signOut() {
  await api("POST", "/auth/sign-out");
  credentials.csrfToken = "";
  auth.patch({ user: null, expired: false });
}

credentials.onExpired = () => {
  if (auth.value.user) auth.patch({ user: null, expired: true });
};

credentials.renew = async () => {
  const before = auth.value.user?.name;
  await refreshAuth();
  return auth.value.user?.name === before;
};
