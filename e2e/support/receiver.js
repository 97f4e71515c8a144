import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

/** @typedef {{ type: string, data: any }} Call */
/** @typedef {{ status: number, body?: object }} Answer */

/** A stand-in for a partner or a webhook receiver. Replace `answer` to refuse, or to keep a call waiting. */
export class Receiver {
  url = "";
  calls = /** @type {Call[]} */ ([]);
  answer = /** @type {(call: Call) => Answer | Promise<Answer>} */ (() => ({ status: 200 }));

  #server = createServer(async (request, response) => {
    const call = /** @type {Call} */ (await json(request));
    this.calls.push(call);
    const { status, body = {} } = await this.answer(call);
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  });

  async start() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (this.#server.address()).port}`;
  }

  stop() {
    this.#server.close();
    this.#server.closeAllConnections();
  }
}
