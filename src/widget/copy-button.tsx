import { useEffect, useState } from "preact/hooks";
import { useWidget } from "./context.ts";
import { IconButton } from "./icon.tsx";

const CONFIRMATION_MS = 1500;

/** `text` is asked for at the click, so it may still be growing. */
export function CopyButton({ text }: { text: () => string }) {
  const { strings, announce, report } = useWidget();
  const [copied, setCopied] = useState(false);

  useEffect(() => {
    const timer = copied ? setTimeout(setCopied, CONFIRMATION_MS, false) : undefined;
    return () => clearTimeout(timer);
  }, [copied]);

  async function copy(button: HTMLElement) {
    if (navigator.clipboard) await navigator.clipboard.writeText(text());
    else copyBySelection(text(), button);
    announce(strings.copied);
    setCopied(true);
  }

  return (
    <IconButton
      icon={copied ? "done" : "copy"}
      label={copied ? strings.copied : strings.copy}
      onClick={({ currentTarget }) => copy(currentTarget).catch(report)}
    />
  );
}

/** A page on plain http has no Clipboard API. */
function copyBySelection(text: string, button: HTMLElement): void {
  const field = Object.assign(document.createElement("textarea"), { className: "unseen", value: text });
  button.after(field);
  field.select();
  document.execCommand("copy");
  field.remove();
  button.focus();
}
