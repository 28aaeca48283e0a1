/** Notifications by Web Push. The browser keeps the subscription, and push-worker.js shows them. */

import { Problem } from "../client/index.js";
import { recall, remember } from "./storage.js";
import { language } from "./words.js";

const WORKER = new URL("push-worker.js", import.meta.url).href;
// The page's security policy refuses a script's address unless a policy has vouched for it.
const policy = window.trustedTypes?.createPolicy("push", { createScriptURL: () => WORKER });

export class Push {
  /** Browsers offer it only over HTTPS or on localhost, and iOS only on its Home Screen. */
  isPossible = "serviceWorker" in navigator && "PushManager" in window;
  #api;
  #sent;

  constructor(api) {
    this.#api = api;
  }

  isOn(me) {
    const isAllowed = window.Notification?.permission === "granted";
    return isAllowed && recall("push")?.player === me.id;
  }

  /** Call it straight from a tap, since Safari answers any other request with "denied". */
  async turnOn(me) {
    if ((await Notification.requestPermission()) !== "granted") refuse();
    await this.#register(me);
  }

  async turnOff() {
    await this.#api.request("DELETE", `/me/devices/${recall("push").id}`);
    remember("push", null);
  }

  /** Once a visit, since a browser may replace its subscription, and after a change of language. */
  async renew(me) {
    if (!this.isOn(me) || this.#sent === language) return;
    this.#sent = language;
    // The device stays. If its subscription is really dead, the push service tells the server so.
    await this.#register(me).catch((error) => {
      if (error.code !== "no_push") throw error;
    });
  }

  async #register(me) {
    const id = recall("push")?.id ?? crypto.randomUUID();
    const subscription = await subscribe(me.web_push_key).catch(refuse);
    const device = { language, web_push: subscription.toJSON() };
    await this.#api.request("PUT", `/me/devices/${id}`, device);
    remember("push", { id, player: me.id });
    this.#sent = language;
  }
}

function refuse() {
  throw new Problem({ status: 400, code: "no_push", detail: "The browser refused." });
}

async function subscribe(applicationServerKey) {
  const registration = await navigator.serviceWorker.register(
    policy?.createScriptURL("") ?? WORKER,
  );
  while (!registration.active) {
    const worker = registration.installing ?? registration.waiting;
    await new Promise((resolve) => worker.addEventListener("statechange", resolve, { once: true }));
  }
  return registration.pushManager.subscribe({ userVisibleOnly: true, applicationServerKey });
}
