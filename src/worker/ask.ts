import { AgentError, toErrorData } from "../core/errors.ts";
import { spent } from "../core/next.ts";
import { abortable, sleep } from "../core/time.ts";
import { fallsBack, retryDelay } from "../providers/retry.ts";
import { withinWindow } from "./context.ts";
import type { Candidate, Drive } from "./drive.ts";
import { isCutOff } from "./listen.ts";
import { takeStep } from "./step.ts";

/** Takes the next step with the first model that answers, trying each again for as long as waiting can help. */
export async function ask(drive: Drive): Promise<"answered" | "offline"> {
  // A tool that leaves the page does it now, before a request is paid for that no one would hear.
  if (drive.deferred) await abortable(drive.page.afterStep(), drive.signal);
  drive.deferred = false;
  if (drive.draft()?.parts.length && !drive.draft()?.cut) showRetry(drive, 0);

  const remaining = drive.models.filter((model) => model.index >= drive.run.modelIndex);
  const models = remaining.length > 0 ? remaining : drive.models;
  const failures: AgentError[] = [];
  let offline = false;

  for (const model of models) {
    if (!isCutOff(drive, model)) {
      if (failures.length > 0) showRetry(drive, 0, failures.at(-1));
      const failure = await askModel(drive, model);
      if (!failure) return "answered";
      if (!fallsBack(failure)) throw failure;
      failures.push(failure);
    }
    offline ||= isCutOff(drive, model);
  }
  if (!offline) throw failures.reduce(withStandIn);
  if (failures.length > 0) showRetry(drive, 0, failures.at(-1));
  return "offline";
}

/** Resolves to the error that made it give up, if it did. */
async function askModel(drive: Drive, model: Candidate): Promise<AgentError | undefined> {
  for (let retries = 0; ; retries++) {
    try {
      await withinWindow(drive, model, (prompt) => takeStep(drive, model, prompt));
      return undefined;
    } catch (error) {
      if (!(error instanceof AgentError)) throw error;
      const mayRetry = retries < drive.limits.maxRetries && !isCutOff(drive, model) && !spent(drive.run, drive.limits);
      const delayMs = mayRetry ? retryDelay(error, retries) : undefined;
      if (delayMs === undefined) return error;
      showRetry(drive, delayMs, error);
      await sleep(delayMs, drive.signal);
    }
  }
}

/** The first model is the one that was wanted, so the error stays its own. It also says why the next did not help. */
function withStandIn(first: AgentError, next: AgentError): AgentError {
  return new AgentError(first.code, `${first.message} ${next.message}`, first);
}

function showRetry(drive: Drive, delayMs: number, error?: AgentError): void {
  const count = (drive.draft()?.retry?.count ?? 0) + 1;
  drive.show({ cut: true, retry: { count, delayMs, ...(error && { error: toErrorData(error) }) } });
}
