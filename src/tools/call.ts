// A call's two stages on the page. Neither rejects: whatever goes wrong in a tool is the model's to read.

import type { ImagePart } from "../core/chat.ts";
import { messageOf } from "../core/errors.ts";
import { isObject, type JsonObject } from "../core/json.ts";
import { MAX_SIZE } from "../core/limits.ts";
import { shortenText } from "../core/shorten.ts";
import type { Invocation, Job, Prepared, ToolOutcome } from "../core/tool.ts";
import { SCOPE, type ScopedTool, WorkerJob } from "./built-in.ts";
import type { Tool, ToolContext } from "./define.ts";
import { asImage } from "./images.ts";
import { TOO_LARGE, toPlain } from "./plain.ts";
import { validate } from "./schema.ts";

/** Validates a call's input, and asks the tool how the call must be run. */
export function prepareCall(tool: ScopedTool, input: JsonObject): Promise<Prepared> {
  return withValidInput(tool, input, async (value) => {
    const ask = (field: unknown) => (typeof field === "function" ? field.call(tool, value) : field);
    const { after, sequential, timeoutMs } = tool;
    const [readOnly, needsApproval, label, scope] = await Promise.all(
      [tool.readOnly, tool.needsApproval, tool.label, tool[SCOPE]].map(async (field) => ask(field)),
    );
    const plan = {
      readOnly: Boolean(readOnly),
      needsApproval: Boolean(needsApproval),
      ...(scope && { scope }),
      ...(label && { label: String(label) }),
      ...(after && { after: [...after] }),
      ...(sequential && { sequential }),
      ...(timeoutMs && { timeoutMs }),
    };
    return { plan };
  });
}

/** Runs a call. It validates again, since the page that prepared the call may be gone. */
export function runCall(
  tool: Tool,
  { callId, input, results }: Invocation,
  { signal, afterStep }: Pick<ToolContext, "signal" | "afterStep">,
): Promise<ToolOutcome | { job: Job }> {
  return withValidInput(tool, input, async (value) => {
    // Stop may have come while an asynchronous schema was at work.
    signal.throwIfAborted();
    const returned = await tool.run(value, { signal, callId, results, afterStep });
    return returned instanceof WorkerJob ? { job: returned.job } : toOutcome(returned, tool.name);
  });
}

async function withValidInput<Result>(
  tool: Tool,
  input: JsonObject,
  use: (value: unknown) => Promise<Result>,
): Promise<Result | { error: string }> {
  try {
    const checked = tool.input ? await validate(tool.input, input) : { value: {} };
    if ("value" in checked) return await use(checked.value);
    return { error: `Invalid input for ${tool.name}. Correct it and call again.\n${checked.error}` };
  } catch (thrown) {
    return { error: shortenText(wordsOf(thrown).trim(), 10_000) || `${tool.name} failed, and gave no reason.` };
  }
}

function wordsOf(thrown: unknown): string {
  try {
    const isData = isObject(thrown) && !(thrown instanceof Error) && !thrown.message;
    return isData ? JSON.stringify(toPlain(thrown)) : messageOf(thrown ?? "");
  } catch {
    return "";
  }
}

async function toOutcome(returned: unknown, name: string): Promise<ToolOutcome> {
  try {
    const values: unknown[] = Array.isArray(returned) ? returned : [returned];
    const images: ImagePart[] = [];
    const others: unknown[] = [];
    for (const value of values) {
      const image = asImage(value);
      if (image) images.push(await image);
      else others.push(value);
    }
    if (images.reduce((size, { data }) => size + data.length * 0.75, 0) > MAX_SIZE) throw new Error(TOO_LARGE);
    const output = toPlain(!images.length ? returned : others.length > 1 ? others : others[0]);
    return { ...(output !== undefined && { output }), ...(images.length > 0 && { images }) };
  } catch (error) {
    // Worded so that the model does not take the call for one that had no effect.
    return { error: `${name} ran, but its result cannot be used. ${wordsOf(error)}` };
  }
}
