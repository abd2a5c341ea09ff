// The notices between the messages and the composer.

import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Chat, Snapshot } from "tabloop";
import { Button } from "../button.tsx";
import { useWidget } from "../context.ts";
import { ErrorNotice, Notice } from "../notice.tsx";
import { failureOf } from "./status.ts";

interface StatusNoticeProps {
  snapshot: Snapshot;
  modelChanges: number;
  onResume(): void;
  onSetUp(problem?: unknown): void;
}

/** Says why the run is not going on, beside the buttons that would mend that. */
export function StatusNotice({ snapshot, modelChanges, onResume, onSetUp }: StatusNoticeProps) {
  const { strings, models } = useWidget();
  const { status, reason } = snapshot;
  const failure = failureOf(snapshot);
  const isOutdated = useIsOutdated(failure, modelChanges);
  const retry = <Button label={strings.retry} onClick={onResume} />;

  if (isOutdated) return <Notice text={strings.awaitsRetry}>{retry}</Notice>;
  if (failure) {
    const wantsKey = models.wantsKey(failure);
    const isAboutKey = failure.code === "no_key" || failure.code === "bad_key";
    return (
      <ErrorNotice error={failure}>
        {!wantsKey && retry}
        {(isAboutKey || models.adjustable()) && (
          <Button label={strings.settings} onClick={() => onSetUp(isAboutKey ? failure : undefined)} />
        )}
      </ErrorNotice>
    );
  }
  if (status === "offline") return <Notice text={strings.offline} />;
  if (!reason) return null;
  return (
    <Notice text={status === "paused" ? strings.paused : strings.limit}>
      <Button label={strings.resume} onClick={onResume} />
    </Notice>
  );
}

/** Whether the model that failed has been replaced, or a model or a key has changed since the failure was first shown. */
function useIsOutdated(failure: Snapshot["error"], modelChanges: number): boolean {
  const { agent } = useWidget();
  const changesBefore = useMemo(() => modelChanges, [failure]);
  if (!failure) return false;
  const { model } = failure;
  const isReplaced = model && !agent.model.some(({ provider, id }) => provider === model.provider && id === model.id);
  return isReplaced || modelChanges > changesBefore;
}

/** Shows while a failed request waits to be made again. */
export function RetryNotice({ chat }: { chat: Chat }) {
  const { strings } = useWidget();
  const [isWaiting, setWaiting] = useState(false);

  useLayoutEffect(() => {
    const events = chat.events();
    async function watch() {
      for await (const event of events) {
        if (event.type !== "step_start") setWaiting(event.type === "retry" && !!event.error);
      }
    }
    setWaiting(false);
    void watch();
    return () => void events.return?.();
  }, [chat]);

  return isWaiting ? <Notice text={strings.retrying} /> : null;
}
