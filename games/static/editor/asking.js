/** Asking the admin, which works for one designer's page at a time. */

import { sleep } from "../client/waiting.js";

const RETRY_SECONDS = 1;

/** Gives the answer, which has a `failure` in words if there is none. */
export async function ask(url, fields, signal) {
  const body = new URLSearchParams(fields);
  body.set("csrfmiddlewaretoken", document.querySelector("[name=csrfmiddlewaretoken]").value);
  try {
    while (true) {
      const response = await fetch(url, { method: "POST", body, signal });
      if (response.redirected) return { failure: "You are logged out. Log in in another tab." };
      if (!response.ok)
        return { failure: `The server answered with an error, ${response.status}.` };
      const answer = await response.json();
      if (!answer.busy) return answer;
      await sleep(RETRY_SECONDS, signal);
    }
  } catch {
    return { failure: "The server can't be reached." };
  }
}

export function readJson(id) {
  return JSON.parse(document.getElementById(id).textContent);
}
