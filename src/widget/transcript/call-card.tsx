import { useRef, useState } from "preact/hooks";
import type { Chat, Json, ToolPart } from "tabloop";
import { Button } from "../button.tsx";
import { useWidget } from "../context.ts";
import { Icon, type IconName } from "../icon.tsx";
import { callLabel } from "./call-label.ts";
import { memo } from "./memo.tsx";
import { Picture } from "./picture.tsx";

/** A call may have 10,000 children. This many of the last are drawn, with any that waits for approval. */
const PAGE = 20;

const ICONS: Partial<Record<ToolPart["state"], IconName>> = {
  streaming: "busy",
  waiting: "busy",
  running: "busy",
  done: "done",
  denied: "close",
  cancelled: "close",
};

interface CallTreeProps {
  chat: Chat;
  call: ToolPart;
  /** The calls of the message, by the id of the call that made them. */
  childrenOf: ReadonlyMap<string, ToolPart[]>;
}

/** A call's card, and beneath it those of the calls that it made. */
export function CallTree({ chat, call, childrenOf }: CallTreeProps) {
  const { strings } = useWidget();
  const [most, setMost] = useState(PAGE);
  const children = childrenOf.get(call.callId) ?? [];
  const needsApproval = (each: ToolPart): boolean =>
    each.state === "approval" || !!childrenOf.get(each.callId)?.some(needsApproval);
  const shown = children.filter((child, index) => index >= children.length - most || needsApproval(child));
  return (
    <>
      <CallCard chat={chat} call={call} />
      {children.length > 0 && (
        <div class="children">
          {shown.length < children.length && <Button label={strings.earlier} onClick={() => setMost(most + PAGE)} />}
          {shown.map((child) => (
            <CallTree key={child.callId} chat={chat} call={child} childrenOf={childrenOf} />
          ))}
        </div>
      )}
    </>
  );
}

const CallCard = memo(({ chat, call }: { chat: Chat; call: ToolPart }) => {
  const { strings, locale, report } = useWidget();
  const summary = useRef<HTMLElement>(null);
  const { callId, name, state, startedAt, endedAt } = call;
  const asks = state === "approval";
  const label = callLabel(call, strings);
  const status = strings[state === "streaming" ? "running" : state];
  const time = startedAt && endedAt ? ` · ${duration(endedAt - startedAt, locale)}` : "";

  function decide(decision: Chat["approve"]) {
    // The buttons are about to go.
    summary.current?.focus();
    decision(callId).catch(report);
  }

  return (
    <div part={`call ${state}`}>
      <details open={asks}>
        <summary ref={summary}>
          <Icon name={ICONS[state] ?? "alert"} />
          <span class="grow">{asks ? label : label.split("\n")[0]}</span>
          <small>{status + time}</small>
        </summary>
        <Section title={`${strings.input} · ${name}`} value={call.input} />
        <Section title={strings.result} value={call.error ?? call.output} />
        {call.images?.map((image) => (
          <Picture key={image} image={image} label={strings.image} />
        ))}
      </details>
      {asks && (
        <div class="row end">
          <Button label={strings.deny} onClick={() => decide(chat.deny)} />
          <Button label={strings.allow} primary onClick={() => decide(chat.approve)} />
        </div>
      )}
    </div>
  );
});

function Section({ title, value }: { title: string; value: Json | undefined }) {
  if (value === undefined) return null;
  return (
    <div>
      <small>{title}</small>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which the keyboard must be able to do. */}
      <pre tabIndex={0}>{toText(value)}</pre>
    </div>
  );
}

/** An object is a line for each field, with its text as it reads rather than as JSON would escape it. */
function toText(value: Json): string {
  const plain = (each: Json) => (typeof each === "string" ? each : JSON.stringify(each, null, 2));
  const fields = typeof value === "object" && !Array.isArray(value) ? Object.entries(value ?? {}) : [];
  const lines = fields.map(([name, each]) => `${name}: ${plain(each)}`.replaceAll("\n", "\n  "));
  return lines.join("\n") || plain(value);
}

function duration(ms: number, locale: string): string {
  const [amount, unit] = ms < 1000 ? [ms, "millisecond"] : [ms / 1000, "second"];
  return amount.toLocaleString(locale, { style: "unit", unit, maximumFractionDigits: 1 });
}
