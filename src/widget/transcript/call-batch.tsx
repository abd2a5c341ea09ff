import { useEffect, useState } from "preact/hooks";
import type { Chat, ToolPart } from "tabloop";
import { Button } from "../button.tsx";
import { useWidget } from "../context.ts";
import { format } from "../strings/index.ts";

/** A click this soon after the list changed was meant for the list as it was before. */
const SETTLE_MS = 700;

/** The buttons that decide on all of these calls, which are the ones drawn above them. */
export function BatchDecision({ chat, calls }: { chat: Chat; calls: ToolPart[] }) {
  const { strings, report } = useWidget();
  const ids = calls.map(({ callId }) => callId);
  const [settled, setSettled] = useState<string[]>([]);
  const isSettled = ids.every((id) => settled.includes(id));

  useEffect(() => {
    const timer = setTimeout(setSettled, SETTLE_MS, ids);
    return () => clearTimeout(timer);
  }, [ids.join()]);

  const button = (text: string, decision: Chat["approve"]) => (
    <Button
      label={format(text, ids.length)}
      primary={decision === chat.approve}
      aria-disabled={!isSettled}
      onClick={({ currentTarget }) => {
        if (!isSettled) return;
        currentTarget.closest<HTMLElement>(".pending")?.focus({ preventScroll: true });
        for (const id of ids) decision(id).catch(report);
      }}
    />
  );

  return (
    <div class="row end batch">
      {button(strings.denyThese, chat.deny)}
      {button(strings.allowThese, chat.approve)}
    </div>
  );
}
