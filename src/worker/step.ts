import type { Part } from "../core/chat.ts";
import type { Response, ResponseCall } from "../core/journal.ts";
import { withheldBy } from "../core/next.ts";
import { parseArguments, type Reply, type StreamedCall } from "../core/reply.ts";
import { nextStepId } from "../core/state.ts";
import { throttle } from "../core/time.ts";
import { addUsage } from "../core/usage.ts";
import { requireAnswer } from "./answer.ts";
import type { Prompt } from "./context.ts";
import type { Candidate, Drive } from "./drive.ts";
import { EarlyCalls } from "./early.ts";
import { type Finished, listen } from "./listen.ts";
import { planCalls } from "./plan.ts";

/** One frame of a 60 Hz screen. */
const FRAME_MS = 16;

/** Streams a response into the draft, then commits it together with the starts of its calls. */
export async function takeStep(drive: Drive, model: Candidate, prompt: Prompt): Promise<void> {
  let streamed: Reply["parts"] = [];
  const toPart = (part: Reply["parts"][number]): Part => (part.type === "call" ? early.view(part) : { ...part });
  const show = () => drive.show({ parts: streamed.map(toPart), model: model.spec.id, cut: false });
  const redraw = throttle(FRAME_MS, show, { eager: true });
  const early = new EarlyCalls(drive, redraw);

  try {
    drive.show({});
    const reply = await listen(drive, model, prompt.request, {
      heard({ parts }, completed) {
        streamed = parts;
        if (completed) early.consider(parts);
        if (parts.length > 0) redraw();
      },
    });
    await commit(drive, requireAnswer(drive, toResponse(drive, model, reply, prompt.binding)), reply, early);
  } catch (error) {
    if (streamed.length > 0 && !drive.signal.aborted) show();
    throw error;
  } finally {
    redraw.cancel();
    early.drop();
  }
}

async function commit(drive: Drive, response: Response, reply: Finished, early: EarlyCalls): Promise<void> {
  const { run, limits } = drive;
  const entry = { type: "response", ...response } as const;
  const calls = response.parts.filter((part) => part.type === "call");
  const spending = { steps: run.steps + 1, usage: addUsage(run.usage, response.usage) };

  if (response.finish === "length" || response.finish === "invalid") {
    const error = `This call was not run. ${whyVoid(reply)}`;
    return drive.commit([
      entry,
      ...calls.map(({ id }) => ({ type: "result", callId: id, state: "error", error }) as const),
    ]);
  }
  if (calls.length === 0 || withheldBy(spending, calls, limits)) return drive.commit([entry]);

  await early.linger();
  const { outcomes, strict } = await planCalls(drive, calls, early);
  return drive.commit([entry, ...outcomes], { strict });
}

function toResponse(drive: Drive, model: Candidate, reply: Finished, binding: string): Response {
  const { reason, opaque } = reply.finish;
  // A custom model may pass on any word that its engine has.
  const finish = reason === "done" || reason === "pause" || reason === "length" ? reason : "invalid";
  const clean = finish === "done" || finish === "pause";
  const parts = reply.parts.map((part) => (part.type === "call" ? toCall(part) : part));
  const needsNote = finish === "invalid" && parts.every((part) => part.type !== "call");
  return {
    id: nextStepId(drive.run),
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
