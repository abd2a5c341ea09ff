// What must happen before the widget opens its chat.

import { type Agent, finishOpenRouterSignIn } from "tabloop";
import { whenDocumentReady } from "./host/document-ready.ts";
import type { Saved } from "./saved.ts";
import type { ModelChoice } from "./setup/model-choice.ts";
import { hasUnfinishedRun } from "./unfinished-run.ts";

/** How long an unfinished run waits for a page whose scripts do not finish loading. */
const PAGE_SCRIPTS_MS = 10_000;

/** Why the set-up screen is to be shown. */
export interface SetupRequest {
  problem?: unknown;
  /** The visitor has just come back from signing in. */
  signedIn?: boolean;
}

export interface Startup {
  /** Why the agent could not be given its models. */
  error?: unknown;
  setupRequest?: SetupRequest;
}

/** The agent has its hosted model as soon as this returns. It never rejects. */
export async function prepare(agent: Agent, models: ModelChoice, saved: Saved): Promise<Startup> {
  const [error, setupRequest] = await Promise.all([
    models.apply().catch((error: unknown) => error),
    finishSignIn(agent, saved),
    // The page's later scripts may add the tools that the run needs.
    hasUnfinishedRun(saved) && pageScripts(),
  ]);
  return { error, setupRequest };
}

async function finishSignIn(agent: Agent, { tab }: Saved): Promise<SetupRequest | undefined> {
  if (!tab.get().signingIn) return undefined;
  tab.set({ signingIn: false });
  try {
    return (await finishOpenRouterSignIn(agent)) ? { signedIn: true } : undefined;
  } catch (problem) {
    return { problem, signedIn: true };
  }
}

function pageScripts(): Promise<void> {
  return new Promise((resolve) => {
    whenDocumentReady(resolve);
    setTimeout(resolve, PAGE_SCRIPTS_MS);
  });
}
