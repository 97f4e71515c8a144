import { setTimeout as sleep } from "node:timers/promises";

const delay = 400;

/** @param {number} ms */
function holdAnswers(ms) {
  const send = fetch;
  window.fetch = (...request) => send(...request).finally(() => new Promise((resolve) => setTimeout(resolve, ms)));
}

/** @param {number} ms */
function holdMessages(ms) {
  window.WebSocket = class extends WebSocket {
    /** @param {ConstructorParameters<typeof WebSocket>} address */
    constructor(...address) {
      super(...address);
      this.addEventListener("message", (event) => {
        if (!event.isTrusted) return;
        event.stopImmediatePropagation();
        setTimeout(() => this.dispatchEvent(new MessageEvent("message", { data: event.data })), ms);
      });
    }
  };
}

/**
 * Ways to make something always come late that on a busy machine sometimes does. LAG names one.
 * @type {Record<string, (context: import("@playwright/test").BrowserContext) => Promise<unknown>>}
 */
export const lags = {
  requests: (context) => context.route(/./, async (route) => {
    if (route.request().method() === "POST") await sleep(delay);
    await route.fallback();
  }),
  answers: (context) => context.addInitScript(holdAnswers, delay),
  sockets: (context) => context.addInitScript(holdMessages, delay),
};
