import type { Message } from "tabloop";

export function textOf({ parts }: Message): string {
  return parts.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n\n");
}
