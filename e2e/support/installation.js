import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect } from "@playwright/test";
import pg from "pg";

const binary = fileURLToPath(new URL("../../bin/surtido", import.meta.url));

/** `surtido demo` on a temporary data folder. */
export class Installation {
  /** @type {ReturnType<Installation["spawn"]>[]} */
  #processes = [];

  /**
   * @param {string} folder
   * @param {number} port
   * @param {Record<string, string>} settings
   */
  constructor(folder, port, settings) {
    this.folder = folder;
    this.url = `http://127.0.0.1:${port}`;
    // The developer's own settings could point a test at real servers.
    const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("SURTIDO_"));
    this.env = { ...Object.fromEntries(inherited), SURTIDO_DATA: folder, SURTIDO_ADDR: `127.0.0.1:${port}`, ...settings };
  }

  /** @param {Record<string, string>} settings more SURTIDO_ variables */
  static async start(settings = {}) {
    const installation = new Installation(await mkdtemp(join(tmpdir(), "e2e-")), await freePort(), settings);
    try {
      await installation.serve();
    } catch (error) {
      await installation.stop();
      throw error;
    }
    return installation;
  }

  /** Starts the demo, again if it was stopped, and waits until it is ready. */
  async serve() {
    const demo = (this.demo = this.spawn(["demo"]));
    const ready = () => fetch(`${this.url}/readyz`).then(({ ok }) => ok, () => false);
    await expect.poll(async () => demo.child.exitCode !== null || (await ready()), { timeout: 90_000, intervals: [200] }).toBe(true);
    expect(demo.child.exitCode, demo.output.stderr).toBeNull();
  }

  /**
   * Starts a command on this installation. Whatever still runs is ended by stop.
   * @param {string[]} args
   * @returns {{ child: import("node:child_process").ChildProcessWithoutNullStreams, output: { stdout: string, stderr: string }, ended: Promise<unknown> }}
   */
  spawn(args) {
    const child = spawn(binary, args, { env: this.env });
    const output = { stdout: "", stderr: "" };
    child.stdout.setEncoding("utf8").on("data", (text) => (output.stdout += text));
    child.stderr.setEncoding("utf8").on("data", (text) => (output.stderr += text));
    const started = { child, output, ended: once(child, "close") };
    this.#processes.push(started);
    return started;
  }

  /**
   * Runs a command that must succeed, and returns its standard output.
   * @param {string[]} args
   */
  async run(args, stdin = "") {
    const { child, output, ended } = this.spawn(args);
    child.stdin.end(stdin);
    await ended;
    expect(child.exitCode, `surtido ${args.join(" ")}\n${output.stdout}${output.stderr}`).toBe(0);
    return output.stdout.trim();
  }

  /**
   * @param {string} kind
   * @param {string[]} lines of CSV, the header first
   */
  async import(kind, ...lines) {
    const file = join(this.folder, `${kind}.csv`);
    await writeFile(file, lines.join("\n"));
    await this.run(["import", kind, file]);
  }

  /**
   * @param {string} statement
   * @param {unknown[]} values
   */
  async sql(statement, ...values) {
    const client = new pg.Client({ host: join(this.folder, "postgres", "cluster"), port: 5432, user: "surtido", database: "postgres" });
    await client.connect();
    try {
      return (await client.query(statement, values)).rows;
    } finally {
      await client.end();
    }
  }

  async stop() {
    for (const { child, ended } of this.#processes.reverse()) {
      child.kill("SIGCONT"); // A test may have left it paused.
      child.kill("SIGTERM");
      await ended;
    }
    await rm(this.folder, { recursive: true, force: true });
  }
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  await once(server.close(), "close");
  return port;
}
