// The main screen: one chat's messages, what stands in its way, and the field to write in.

import type { Chat, Run, Snapshot } from "tabloop";
import { composer } from "./composer.ts";
import type { Context } from "./context.ts";
import { button, fill, h } from "./dom.ts";
import { errorNotice, notice } from "./notice.ts";
import { transcript } from "./transcript/transcript.ts";

export interface ConversationHost {
  /** Shows the set-up screen, with the reason for it. */
  setUp(problem?: Snapshot["error"]): void;
  changed(snapshot: Snapshot): void;
}

const NO_KEY = { code: "no_key", message: "" } as const;

const isUnderWay = ({ status }: Snapshot) => status === "running" || status === "approval" || status === "offline";

/** The error, if a key would mend it. */
function keyProblem({ reason, error }: Snapshot): Snapshot["error"] {
  if (reason === "no_key") return NO_KEY;
  return error?.code === "no_key" || error?.code === "bad_key" ? error : undefined;
}

export function conversation(context: Context, chat: Chat, host: ConversationHost) {
  const { strings, models, saved, announce, report } = context;
  const notices = h("div");
  const input = composer(context, { send, stop: () => chat.stop().catch(report) });
  const log = transcript(context, chat, { suggest: input.suggest, retry: () => goOn(chat.retry) });
  let shown: Snapshot | undefined;
  let loaded = false;
  let disposed = false;

  /** Notes that the next page must start the worker, or need not. */
  function markRunning(running: boolean) {
    if (running || saved.device.get().running === chat.id) saved.device.set({ running: running ? chat.id : undefined });
  }

  /** Resolves to whether the run began. The failure of one that did is in the snapshot. */
  async function begin(run: Run): Promise<boolean> {
    const before = chat.getSnapshot().messages.at(-1);
    markRunning(true);
    log.follow();
    try {
      await run;
      return true;
    } catch (error) {
      const { messages, error: failure } = chat.getSnapshot();
      // The agent was closed with the element, and the saved run goes on wherever it is next opened.
      if (disposed) return true;
      if (failure?.message !== (error as Error).message) report(error);
      return messages.at(-1) !== before;
    } finally {
      markRunning(isUnderWay(chat.getSnapshot()));
    }
  }

  async function send(message: (string | File)[]): Promise<boolean> {
    // If the worker cannot say, sending tells the user why.
    if (await models.ready().catch(() => true)) return begin(chat.send(message));
    host.setUp();
    return false;
  }

  function goOn(start: () => Run) {
    input.field.focus();
    void begin(start());
  }

  function standing(snapshot: Snapshot) {
    const { status, reason, error } = snapshot;
    const problem = keyProblem(snapshot);
    const resume = (label: string) => button(label, () => goOn(chat.resume));
    const setUp = () => button(strings.settings, () => host.setUp(problem));
    if (problem) return errorNotice(strings, problem, setUp());
    if (error) return errorNotice(strings, error, models.adjustable() && setUp(), resume(strings.retry));
    if (status === "offline") return notice(strings.offline);
    return reason && notice(status === "paused" ? strings.paused : strings.limit, resume(strings.resume));
  }

  function draw(snapshot: Snapshot) {
    const { status, reason, error, messages } = snapshot;
    const before = shown;
    shown = snapshot;
    log.update(snapshot);
    input.update(snapshot);
    host.changed(snapshot);
    if (status === before?.status && reason === before.reason && error === before.error) return;

    fill(notices, standing(snapshot));
    markRunning(isUnderWay(snapshot));
    const problem = keyProblem(snapshot);
    // An old failure is only shown. One that has just happened, or a run that waits, leads to the key.
    if (problem && (before || status === "paused")) host.setUp(problem);
    if (status === "approval") {
      const asking = messages.findLast(({ queued }) => !queued)?.parts ?? [];
      const labels = asking.flatMap((part) =>
        part.type === "tool" && part.state === status ? (part.label ?? part.name) : [],
      );
      announce(`${strings.approval}: ${labels.join(", ")}`);
    } else if (status === "running") announce(strings.running);
    else if (status === "idle" && before) announce(log.lastAnswer());
    else if (!error && !problem) announce(notices.textContent);
  }

  const events = chat.events();
  async function watchRetries() {
    const waiting = notice(strings.retrying);
    for await (const event of events) {
      if (event.type === "retry" && event.error) notices.append(waiting);
      else if (event.type !== "step_start") waiting.remove();
    }
  }
  void watchRetries();

  // Until its history is read a chat looks empty, and the greeting would flash by on every page.
  const unsubscribe = chat.subscribe((snapshot) => loaded && draw(snapshot));
  const load = () => {
    loaded = true;
    if (!disposed) draw(chat.getSnapshot());
  };
  chat.ready.then(load, load);

  return {
    chat,
    node: h("div", "screen", log.node, notices, input.node),
    focus: () => input.field.focus(),
    /** Takes up the run that was waiting for a key, if there is one. */
    keyGiven() {
      if (keyProblem(chat.getSnapshot())) goOn(chat.resume);
    },
    dispose() {
      disposed = true;
      unsubscribe();
      void events.return?.();
    },
  };
}
