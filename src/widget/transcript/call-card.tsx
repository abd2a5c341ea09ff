import { useRef, useState } from "preact/hooks";
import type { Chat, ToolPart } from "tabloop";
import { Button } from "../button.tsx";
import { useWidget } from "../context.ts";
import { Icon, type IconName } from "../icon.tsx";
import { BatchDecision } from "./call-batch.tsx";
import { type ChildrenOf, chooseRows, countsOf, PAGE } from "./call-children.ts";
import { CallDetails, programOf } from "./call-details.tsx";
import { callLabel, isAboutPage, stateLabel } from "./call-label.ts";
import { useWholeResult } from "./call-result.ts";
import { memo } from "./memo.tsx";
import { Question } from "./question.tsx";
import { SiteCard, useRenderer, useSiteNode } from "./renderer.tsx";

/** A program's code already says what it does, so few of its calls show at first. */
const PROGRAM_ROWS = 5;

const ICONS: Partial<Record<ToolPart["state"], IconName>> = {
  streaming: "busy",
  waiting: "busy",
  running: "busy",
  question: "chat",
  done: "done",
  denied: "close",
  cancelled: "close",
};

interface CallTreeProps {
  chat: Chat;
  call: ToolPart;
  childrenOf: ChildrenOf;
}

/** A call's card, and beneath it those of the calls that it made. */
export function CallTree(props: CallTreeProps) {
  const { chat, call, childrenOf } = props;
  return (
    <>
      <CallCard chat={chat} call={call} />
      {childrenOf.has(call.callId) && <Children {...props} />}
    </>
  );
}

function Children({ chat, call, childrenOf }: CallTreeProps) {
  const { strings, locale } = useWidget();
  const root = useRef<HTMLDivElement>(null);
  const [most, setMost] = useState(programOf(call) ? PROGRAM_ROWS : PAGE);
  const children = childrenOf.get(call.callId) ?? [];
  const { rows, pending, hasEarlier } = chooseRows(children, childrenOf, most);
  const approvals = pending.filter(({ state }) => state === "approval");
  const draw = (child: ToolPart) => <CallTree key={child.callId} chat={chat} call={child} childrenOf={childrenOf} />;

  function showEarlier() {
    // The button may be about to go.
    if (most + PAGE >= children.length - pending.length) root.current?.focus({ preventScroll: true });
    setMost(most + PAGE);
  }

  return (
    <div class="children" ref={root} tabIndex={-1}>
      {hasEarlier && <Button label={strings.earlierCalls} onClick={showEarlier} />}
      {rows.map(draw)}
      <div class="pending" tabIndex={-1}>
        {pending.map(draw)}
        {approvals.length > 1 && <BatchDecision chat={chat} calls={approvals} />}
        {children.length > PROGRAM_ROWS && <small class="counts">{countsOf(children, strings, locale)}</small>}
      </div>
    </div>
  );
}

const CallCard = memo(({ chat, call }: { chat: Chat; call: ToolPart }) => {
  const { strings, locale, report } = useWidget();
  const card = useRef<HTMLDivElement>(null);
  const { callId, name, state, startedAt, endedAt } = call;
  const renderer = useRenderer(name);
  const result = useWholeResult(chat, call, !!renderer);
  const node = useSiteNode(renderer, call, result);
  const asks = state === "approval";
  const showsWholeLabel = asks || state === "question" || name === "ask_user" || name === "send_form";
  const label = callLabel(call, strings);
  const status = stateLabel(state, strings);
  const time = startedAt && endedAt ? ` · ${duration(endedAt - startedAt, locale)}` : "";

  /** Moves the focus from a control that is about to go, to the nearest thing that stays. */
  function keepFocus() {
    const root = card.current;
    const stays = root?.closest<HTMLElement>(".pending") ?? (renderer ? root : root?.querySelector("summary"));
    stays?.focus({ preventScroll: true });
  }

  function decide(decision: (callId: string) => Promise<void>) {
    keepFocus();
    decision(callId).catch(report);
  }

  return (
    <div part={`call ${state}${node ? " custom" : ""}`} ref={card} tabIndex={renderer && -1}>
      {node ? (
        <SiteCard node={node} onFocusLoss={keepFocus} />
      ) : (
        <details open={(asks && !isAboutPage(call)) || !!programOf(call)}>
          <summary class={showsWholeLabel ? "stacked" : undefined}>
            <Icon name={ICONS[state] ?? "alert"} />
            <span class="grow" dir="auto">
              {showsWholeLabel ? label : label.split(/:?\n/)[0]}
            </span>
            <small>{status + time}</small>
          </summary>
          <CallDetails call={call} result={result} />
        </details>
      )}
      <Question chat={chat} call={call} hasSiteCard={!!node} decide={decide} />
      {asks && (
        <div class="row end">
          <Button label={strings.deny} onClick={() => decide(chat.deny)} />
          <Button label={strings.allow} primary onClick={() => decide(chat.approve)} />
        </div>
      )}
    </div>
  );
});

function duration(ms: number, locale: string): string {
  const [amount, unit] = ms < 1000 ? [ms, "millisecond"] : [ms / 1000, "second"];
  return amount.toLocaleString(locale, { style: "unit", unit, maximumFractionDigits: 1 });
}
