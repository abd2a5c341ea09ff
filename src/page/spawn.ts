import source from "virtual:worker";
import { AgentError, messageOf } from "../core/errors.ts";
import { sleep } from "../core/time.ts";

interface ScriptPolicy {
  createScriptURL(url: string): string;
}
declare const trustedTypes: { createPolicy(name: string, rules: ScriptPolicy): ScriptPolicy } | undefined;

const START_MS = 20_000;

let policy: ScriptPolicy | undefined;

/** The URL in the form that a page which requires Trusted Types accepts. The policy is ours alone, and made once. */
function trusted(url: string): string {
  try {
    policy ??= trustedTypes?.createPolicy("tabloop", { createScriptURL: (own) => own });
  } catch {
    // There are no Trusted Types, or the page does not allow this policy. If it needs one, `new Worker` says so.
  }
  return policy?.createScriptURL(url) ?? url;
}

/**
 * Starts the worker, and resolves to what `greet` gets from it. A worker that does not load says nothing about why,
 * so the cause is worked out here.
 */
export async function spawn<T>(workerUrl: string | undefined, greet: (worker: Worker) => Promise<T>): Promise<T> {
  if (typeof Worker === "undefined") {
    throw new AgentError("worker_failed", "Tabloop needs a browser with Web Workers, and this is none.");
  }
  const url = workerUrl ?? URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  const settled = new AbortController();
  const { signal } = settled;
  let directive: string | undefined;
  let worker: Worker | undefined;
  const blame = (event: SecurityPolicyViolationEvent) => {
    if (/^(worker-src|child-src|trusted-types|require-trusted)/.test(event.effectiveDirective))
      directive ??= event.effectiveDirective;
  };
  document.addEventListener("securitypolicyviolation", blame, { signal });

  try {
    const started = new Worker(trusted(url), { name: "tabloop" });
    worker = started;
    const failed = new Promise<never>((_, reject) => {
      started.addEventListener("error", (event) => reject(event.message || "its script did not load"), { signal });
      sleep(START_MS, signal).then(() => reject("it did not answer"), reject);
    });
    return await Promise.race([greet(started), failed]);
  } catch (error) {
    worker?.terminate();
    // The report of a violation comes in a task of its own.
    await sleep(50);
    throw new AgentError("worker_failed", `Tabloop's worker could not start: ${explain(error, directive, workerUrl)}`);
  } finally {
    settled.abort();
    if (!workerUrl) URL.revokeObjectURL(url);
  }
}

function explain(error: unknown, directive: string | undefined, workerUrl: string | undefined): string {
  if (directive?.includes("trusted"))
    return `the page's ${directive} directive blocks it. Add "tabloop" to trusted-types.`;
  const host = "Serve dist/tabloop.worker.js from this site, and give its address as workerUrl";
  if (directive)
    return `the page's Content Security Policy (${directive}) blocks it. ${host}, or allow "worker-src blob:".`;
  return workerUrl ? `${messageOf(error)} (${workerUrl}). ${host}.` : `${messageOf(error)}.`;
}
