import { once } from "node:events";
import { createServer, request } from "node:http";

/** Stands between a phone and an installation, to fail in ways that a browser's offline switch can't. */
export class Network {
  url = "";
  /** `hangs` answers nothing. `loses answers` lets each order through, and then cuts the connection. */
  signal = /** @type {"good" | "hangs" | "loses answers"} */ ("good");
  /** Which release answers: a newer one has other fingerprints, and marks its scripts. */
  newer = /** @type {(path: string) => boolean} */ (() => false);
  /** The method and address of every request. */
  log = /** @type {string[]} */ ([]);

  #server = createServer((asked, answer) => this.#pass(asked, answer));
  #hanging = /** @type {import("node:http").ServerResponse[]} */ ([]);
  #target;

  /** @param {string} target */
  constructor(target) {
    this.#target = target;
  }

  async start() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (this.#server.address()).port}`;
  }

  recover() {
    this.signal = "good";
    this.#hanging.splice(0).forEach((answer) => answer.destroy());
  }

  stop() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  /**
   * @param {import("node:http").IncomingMessage} asked
   * @param {import("node:http").ServerResponse} answer
   */
  #pass(asked, answer) {
    const address = asked.url ?? "";
    this.log.push(`${asked.method} ${address}`);
    if (this.signal === "hangs") return void this.#hanging.push(answer);
    const newer = this.newer(address);
    const path = newer ? address.replace(/\bv=(new)?/, (_, own) => (own ? "v=" : "v=old")) : address;
    const headers = { ...asked.headers, "accept-encoding": "identity", ...(newer && { "if-none-match": "" }) };
    const onward = request(this.#target + path, { method: asked.method, headers }, async (given) => {
      let body = Buffer.concat(await given.toArray());
      if (this.signal === "loses answers" && /drafts|confirm/.test(address)) return answer.destroy();
      const type = given.headers["content-type"] ?? "";
      if (newer && type.startsWith("text/")) {
        const mark = type.includes("javascript") ? "\n;(globalThis.newScripts ??= []).push(1);" : "";
        body = Buffer.from(body.toString().replace(/([?&])v=(?=\w{10})/g, "$1v=new").replace(/\\u0026v=/g, "&v=new") + mark);
      }
      delete given.headers["transfer-encoding"];
      answer.writeHead(given.statusCode ?? 502, { ...given.headers, "content-length": body.length }).end(body);
    });
    onward.on("error", () => answer.destroy());
    asked.pipe(onward);
  }
}
