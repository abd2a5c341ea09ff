import { fromErrorData } from "../../core/errors.ts";
import { abortable } from "../../core/time.ts";
import type { RunContext } from "../run-context.ts";

/** Saves the system prompt of a run whose message was saved before the site's `system` function had answered. */
export async function readSystem({ page, chatId, run, signal, commit }: RunContext): Promise<void> {
  const asking = page.system(chatId, run.id).catch((error) => Promise.reject(fromErrorData(error)));
  const text = await abortable(asking, signal);
  await commit([{ type: "system", ...(text !== run.setup.system && { text }) }]);
}
