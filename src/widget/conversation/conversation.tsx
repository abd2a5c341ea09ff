// The main screen: one chat's messages, the notice of its status, and the field to write in.

import { useCallback, useLayoutEffect, useRef } from "preact/hooks";
import type { Chat, Run, Snapshot } from "tabloop";
import { Composer } from "../composer/composer.tsx";
import { useDraft } from "../composer/use-draft.ts";
import { useWidget } from "../context.ts";
import { Transcript, type TranscriptHandle } from "../transcript/transcript.tsx";
import { markUnfinishedRun } from "../unfinished-run.ts";
import { announcementFor } from "./announcement.ts";
import { failureOf, isUnderWay } from "./status.ts";
import { RetryNotice, StatusNotice } from "./status-notice.tsx";
import { useSnapshot } from "./use-snapshot.ts";

interface ConversationProps {
  chat: Chat;
  hidden: boolean;
  /** These three are counters: each change is one event. */
  connections: number;
  modelChanges: number;
  setupsDone: number;
  onStatus(status: Snapshot["status"]): void;
  onNeedsSetup(problem?: unknown): void;
}

export function Conversation(props: ConversationProps) {
  const { chat, hidden, connections, modelChanges, setupsDone, onStatus, onNeedsSetup } = props;
  const { strings, models, saved, announce, report } = useWidget();
  const snapshot = useSnapshot(chat);
  const draft = useDraft(send);
  const field = useRef<HTMLTextAreaElement>(null);
  const transcript = useRef<TranscriptHandle>(null);

  /** Resolves to whether the run began. The failure of one that did is in the snapshot. */
  async function begin(run: Run): Promise<boolean> {
    const before = chat.getSnapshot().messages.at(-1);
    report(undefined);
    markUnfinishedRun(saved, chat.id, true);
    transcript.current?.follow();
    try {
      await run;
      return true;
    } catch (error) {
      const { messages, error: failure } = chat.getSnapshot();
      // The agent was closed with the element, and the saved run goes on wherever it is next opened.
      if (!field.current) return true;
      if (failure?.message !== (error as Error).message) report(error);
      return messages.at(-1) !== before;
    } finally {
      markUnfinishedRun(saved, chat.id, isUnderWay(chat.getSnapshot()));
    }
  }

  async function send(message: (string | File)[]) {
    // If the worker cannot say, sending tells the user why.
    if (await models.ready().catch(() => true)) return (await begin(chat.send(message))) ? "sent" : "refused";
    onNeedsSetup();
    return "needs_setup";
  }

  function goOn(start: () => Run) {
    field.current?.focus();
    void begin(start());
  }
  const retry = useCallback(() => goOn(chat.retry), [chat, saved]);

  useLayoutEffect(() => {
    if (setupsDone > 0 && !draft.sendPending() && failureOf(chat.getSnapshot())) goOn(chat.resume);
  }, [setupsDone]);

  const wasLoaded = useRef(false);
  useLayoutEffect(() => {
    const isNews = wasLoaded.current;
    wasLoaded.current = !!snapshot;
    if (!snapshot) return;
    onStatus(snapshot.status);
    markUnfinishedRun(saved, chat.id, isUnderWay(snapshot));
    const failure = failureOf(snapshot);
    // An old failure is only shown. One that has just happened, or a run that waits, leads to the key.
    if (failure && models.wantsKey(failure) && (isNews || snapshot.status === "paused")) onNeedsSetup(failure);
    announce(announcementFor(snapshot, strings));
    return isNews && snapshot.status === "idle" ? transcript.current?.readLastAnswer(announce) : undefined;
  }, [chat, snapshot?.status, snapshot?.reason, snapshot?.error]);

  return (
    <div class="screen" hidden={hidden}>
      <Transcript
        key={chat}
        handle={transcript}
        chat={chat}
        snapshot={snapshot}
        connections={connections}
        onSuggestion={(text) => {
          field.current?.focus();
          draft.sendSuggestion(text);
        }}
        onRetry={retry}
      />
      {snapshot && (
        <StatusNotice
          snapshot={snapshot}
          modelChanges={modelChanges}
          onResume={() => goOn(chat.resume)}
          onSetUp={onNeedsSetup}
        />
      )}
      <RetryNotice chat={chat} />
      <Composer
        draft={draft}
        field={field}
        snapshot={snapshot}
        onStop={() => chat.stop({ keep: true }).catch(report)}
      />
    </div>
  );
}
