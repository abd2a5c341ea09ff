import type { Chat, Json, ToolPart } from "tabloop";
import type { Context } from "../context.ts";
import { button, fill, h } from "../dom.ts";
import { type IconName, icon } from "../icons.ts";
import { picture } from "./picture.ts";

const ICONS: Partial<Record<ToolPart["state"], IconName>> = {
  streaming: "busy",
  waiting: "busy",
  running: "busy",
  done: "done",
  denied: "close",
  cancelled: "close",
};

/** Returns the function that draws a call into `card`. */
export function callCard(context: Context, chat: Chat, card: HTMLElement): (call: ToolPart) => void {
  const { strings, locale, report } = context;
  const summary = h("summary");
  const details = h("details");
  let shown: ToolPart | undefined;

  const section = (title: string, value: Json | undefined) =>
    value !== undefined && h("div", {}, h("small", {}, title), h("pre", { tabindex: 0 }, toText(value)));

  return (call) => {
    if (call === shown) return;
    const { callId, name, label = name, state, startedAt, endedAt } = call;
    const asks = state === "approval";
    if (asks || shown?.state === "approval") details.open = asks;
    shown = call;

    const status = strings[state === "streaming" ? "running" : state];
    const time = startedAt && endedAt ? ` · ${duration(endedAt - startedAt, locale)}` : "";
    fill(summary, icon(ICONS[state] ?? "alert"), h("span", "grow", label), h("small", {}, status + time));
    fill(
      details,
      summary,
      section(`${strings.input} · ${name}`, call.input),
      section(strings.result, call.error ?? call.output),
      ...(call.images ?? []).map((image) => picture(image, strings.image)),
    );

    const decide = (decision: Chat["approve"]) => (event: MouseEvent) => {
      // The second half of a double click may land on the next call's button, which has moved into this one's place.
      if (event.detail > 1) return;
      // The buttons are about to go.
      summary.focus();
      decision(callId).catch(report);
    };
    card.part.value = `call ${state}`;
    fill(
      card,
      details,
      asks &&
        h(
          "div",
          "row end",
          button(strings.deny, decide(chat.deny)),
          button(strings.allow, decide(chat.approve), "button primary"),
        ),
    );
  };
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
