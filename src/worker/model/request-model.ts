import { AgentError, type ErrorData, fromErrorData } from "../../core/errors.ts";
import { newId } from "../../core/id.ts";
import type { ModelEvent, ModelRequest, ModelSpec } from "../../core/model.ts";
import { Reply, type StreamedCall } from "../../core/reply.ts";
import { abortable, after } from "../../core/time.ts";
import { withCost } from "../../core/usage.ts";
import { isLocal, usesTextCalls } from "../../providers/hosts.ts";
import { withTextCalls } from "../../providers/text-calls.ts";
import type { Candidate, RunContext } from "../run-context.ts";

export type Finished = Reply & { finish: NonNullable<Reply["finish"]> };

interface Listener {
  /** After each event. `completed` is the call whose arguments it closed. */
  onEvent?(reply: Reply, completed: StreamedCall | undefined): void;
  signal?: AbortSignal;
}

function needsNetwork({ spec }: Candidate): boolean {
  return spec.provider !== "custom" && !isLocal(spec);
}

export function isCutOff(context: RunContext, model: Candidate): boolean {
  return needsNetwork(model) && context.network().aborted;
}

/** One request to one model, heard to its end. What a failed one used is still counted. */
export async function requestModel(
  context: RunContext,
  model: Candidate,
  request: ModelRequest,
  { onEvent, signal: caller = context.signal }: Listener = {},
): Promise<Finished> {
  const { spec, secrets } = model;
  const reply = new Reply(newId);
  const abort = new AbortController();
  const signal = AbortSignal.any([caller, abort.signal, ...(needsNetwork(model) ? [context.network()] : [])]);

  const add = (event: ModelEvent) => {
    const completed = reply.add(event);
    if (!signal.aborted) onEvent?.(reply, completed);
  };
  const textCalls = spec.provider === "custom" ? spec.textCalls : usesTextCalls(spec);
  const emit = textCalls && request.tools.length > 0 ? withTextCalls(add, request.tools) : add;

  let cancelIdle = () => {};
  const alive = () => {
    const { idleTimeoutMs } = context.limits;
    cancelIdle();
    cancelIdle = after(idleTimeoutMs, () => abort.abort(lost(`sent nothing for ${idleTimeoutMs / 1000} s`)));
  };
  const lost = (how: string) => new AgentError("unreachable", `The model ${spec.id} ${how}. Try again.`);

  try {
    alive();
    const options = { signal, emit, alive };
    if (spec.provider === "custom") await streamFromPage(context, spec, request, options);
    else await context.streamModel(spec, secrets, request, options);

    const { finish } = reply;
    if (!finish) throw lost("broke off before the end of its answer");
    if (finish.reason === "refusal") {
      const words = finish.detail ? `: ${finish.detail}` : ".";
      throw new AgentError("refusal", `The model ${spec.id} declined to answer${words} Reword the request.`);
    }
    return Object.assign(reply, { finish, usage: withCost(reply.usage, spec.price) });
  } catch (error) {
    const usage = withCost(reply.usage, spec.price);
    abort.abort();
    if (usage.inputTokens > 0 && !context.signal.aborted) await context.commit([{ type: "usage", usage }]);
    throw error;
  } finally {
    cancelIdle();
  }
}

async function streamFromPage(
  { page }: RunContext,
  model: ModelSpec,
  request: ModelRequest,
  { signal, emit, alive }: { signal: AbortSignal; emit(event: ModelEvent): void; alive(): void },
): Promise<void> {
  const id = newId();
  const pull = () => page.pull(id).catch((error: ErrorData) => Promise.reject(fromErrorData(error)));
  void page.stream(id, model, request);
  try {
    for (let events = await abortable(pull(), signal); events; events = await abortable(pull(), signal)) {
      alive();
      for (const event of events) emit(event);
    }
  } catch (error) {
    void page.abort(id);
    throw error;
  }
}
