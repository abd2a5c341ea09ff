// Firefox and WebKitGTK, each as { version, go(url), evaluate(source), close() }.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import puppeteer from "puppeteer-core";
import { findOnPath } from "../support/chromium.js";

function find(names, packages) {
  const path = names.map(findOnPath).find(Boolean);
  assert(path, `${names[0]} is not on the PATH. On Debian: apt-get install ${packages}`);
  return path;
}

async function firefox() {
  const executablePath = find(["firefox-esr", "firefox"], "firefox-esr");
  const browser = await puppeteer.launch({ browser: "firefox", executablePath, timeout: 120_000 });
  const page = await browser.newPage();
  return {
    version: await browser.version(),
    go: (url) => page.goto(url),
    evaluate: (source) => page.evaluate(source),
    close: () => browser.close(),
  };
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

async function webkit() {
  const packages = "webkit2gtk-driver xvfb xauth";
  const port = await freePort();
  const command = ["-a", find(["WebKitWebDriver"], packages), `--port=${port}`];
  // In a group of its own, so that the display, the driver and the browser end together.
  const child = spawn(find(["xvfb-run"], packages), command, { detached: true, stdio: "ignore" });
  const end = () => child.exitCode === null && process.kill(-child.pid);
  process.once("exit", end);
  child.unref();

  async function call(method, path, body) {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    assert(response.ok, value?.message);
    return value;
  }
  for (let tries = 0; !(await call("GET", "/status").catch(() => false)); tries++) {
    assert(tries < 600 && child.exitCode === null, "WebKitWebDriver did not start.");
    await sleep(100);
  }
  const { sessionId, capabilities } = await call("POST", "/session", { capabilities: {} });
  const session = `/session/${sessionId}`;
  return {
    version: `WebKitGTK ${capabilities.browserVersion}`,
    go: (url) => call("POST", `${session}/url`, { url }),
    evaluate: (source) => call("POST", `${session}/execute/sync`, { script: `return ${source}`, args: [] }),
    close: () => call("DELETE", session),
  };
}

export const DRIVERS = { firefox, webkit };
