import type { Snapshot } from "tabloop";
import type { AllStrings } from "../strings/index.ts";
import { callLabel } from "../transcript/call-label.ts";
import { failureOf } from "./status.ts";

/** What a screen reader says when the chat comes to this status. A failure is an alert, which announces itself. */
export function announcementFor(snapshot: Snapshot, strings: AllStrings, lastAnswer: () => string): string {
  if (failureOf(snapshot)) return "";
  switch (snapshot.status) {
    case "approval": {
      const parts = snapshot.messages.findLast(({ queued }) => !queued)?.parts ?? [];
      const labels = parts.flatMap((part) =>
        part.type === "tool" && part.state === "approval" ? callLabel(part, strings) : [],
      );
      return `${strings.approval}: ${labels.join(", ")}`;
    }
    case "running":
    case "offline":
    case "paused":
      return strings[snapshot.status];
    default:
      return lastAnswer();
  }
}
