import type { Part } from "../../core/chat.ts";
import type { ModelResponse, ResponseCall } from "../../core/journal.ts";
import { withheldBy } from "../../core/next.ts";
import { parseArguments, type Reply, type StreamedCall } from "../../core/reply.ts";
import { nextStepId } from "../../core/state.ts";
import { throttle } from "../../core/time.ts";
import { addUsage } from "../../core/usage.ts";
import { EarlyCalls } from "../calls/early-calls.ts";
import { planCalls } from "../calls/plan.ts";
import type { Prompt } from "../context/prompt.ts";
import type { Candidate, RunContext } from "../run-context.ts";
import { type Finished, requestModel } from "./request-model.ts";
import { requireAnswer } from "./structured-answer.ts";

/** One frame of a 60 Hz screen. */
const FRAME_MS = 16;

/** Streams a response into the draft, then commits it together with the starts of its calls. */
export async function takeStep(context: RunContext, model: Candidate, prompt: Prompt): Promise<void> {
  let streamed: Reply["parts"] = [];
  const toPart = (part: Reply["parts"][number]): Part => (part.type === "call" ? early.view(part) : { ...part });
  const show = () => context.show({ parts: streamed.map(toPart), model: model.spec.id, cut: false });
  const redraw = throttle(FRAME_MS, show, { eager: true });
  const early = new EarlyCalls(context, redraw);

  try {
    context.show({});
    const reply = await requestModel(context, model, prompt.request, {
      onEvent({ parts }, completed) {
        streamed = parts;
        if (completed) early.consider(parts);
        if (parts.length > 0) redraw();
      },
    });
    await commit(context, requireAnswer(context, toResponse(context, model, reply, prompt.binding)), reply, early);
  } catch (error) {
    if (streamed.length > 0 && !context.signal.aborted) show();
    throw error;
  } finally {
    redraw.cancel();
    early.drop();
  }
}

async function commit(context: RunContext, response: ModelResponse, reply: Finished, early: EarlyCalls): Promise<void> {
  const { run, limits } = context;
  const entry = { type: "response", ...response } as const;
  const calls = response.parts.filter((part) => part.type === "call");
  const spending = { steps: run.steps + 1, usage: addUsage(run.usage, response.usage) };

  if (response.finish === "length" || response.finish === "invalid") {
    const error = `This call was not run. ${whyVoid(reply)}`;
    return context.commit([
      entry,
      ...calls.map(({ id }) => ({ type: "result", callId: id, state: "error", error }) as const),
    ]);
  }
  if (calls.length === 0 || withheldBy(spending, calls, limits)) return context.commit([entry]);

  await early.linger();
  const { outcomes, strict } = await planCalls(context, calls, early);
  return context.commit([entry, ...outcomes], { strict });
}

function toResponse(context: RunContext, model: Candidate, reply: Finished, binding: string): ModelResponse {
  const { reason, opaque } = reply.finish;
  // A custom model may pass on any word that its engine has.
  const finish = reason === "done" || reason === "pause" || reason === "length" ? reason : "invalid";
  const clean = finish === "done" || finish === "pause";
  const parts = reply.parts.map((part) => (part.type === "call" ? toCall(part) : part));
  const needsNote = finish === "invalid" && parts.every((part) => part.type !== "call");
  return {
    id: nextStepId(context.run),
    modelIndex: model.index,
    parts,
    finish,
    usage: reply.usage,
    ...(clean && opaque !== undefined && { opaque: { state: opaque, binding } }),
    ...(needsNote && { note: whyVoid(reply) }),
  };
}

function toCall({ arguments: text, ...call }: StreamedCall): ResponseCall {
  return { ...call, input: parseArguments(text) ?? text };
}

function whyVoid({ finish }: Finished): string {
  return finish.reason === "length"
    ? "Your response hit the output token limit before its end. Make the call again with less in it, or split the work."
    : `Your response could not be used (${finish.detail ?? finish.reason}). Try again, and follow each tool's schema.`;
}
