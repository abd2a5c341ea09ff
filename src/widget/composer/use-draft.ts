// The message that is being written. It outlasts a reload, and comes back if it could not be sent.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useWidget } from "../context.ts";
import type { Actions } from "../conversation/actions.ts";
import { sizeText } from "../file-label.tsx";
import { format } from "../strings/index.ts";
import { loadAttachments, saveAttachments } from "./attachment-store.ts";

interface Content {
  text: string;
  files: readonly File[];
}

/** The limit of `send`, which is checked here too so that the user learns of it before writing. */
const MAX_FILE_BYTES = 50 * 2 ** 20;

export type Draft = ReturnType<typeof useDraft>;

export function useDraft(deliver: Actions["send"]) {
  const { saved, strings, locale, report } = useWidget();
  const [shown, setShown] = useState<Content>(() => ({ text: saved.tab.get().draft ?? "", files: [] }));
  /** Ahead of `shown` until the next draw, and current in callbacks that outlive theirs. */
  const latest = useRef(shown);
  const restored = useRef<Promise<void>>(Promise.resolve());

  function show(changes: Partial<Content>) {
    latest.current = { ...latest.current, ...changes };
    setShown(latest.current);
  }

  function change(changes: Partial<Content>) {
    show(changes);
    saved.tab.set({ draft: latest.current.text });
  }

  function setFiles(files: readonly File[]) {
    change({ files });
    saveAttachments(saved, files);
  }

  useLayoutEffect(() => {
    restored.current = loadAttachments(saved).then(
      (files) => change({ files: [...files, ...latest.current.files] }),
      () => report(strings.lostFiles),
    );
  }, [saved]);

  async function send() {
    const { text, files } = latest.current;
    if (!text.trim() && files.length === 0) return;
    // A message with files is lost if the page is left before it is in the chat, so the saved draft stays until then.
    const hasFiles = files.length > 0;
    (hasFiles ? show : change)({ text: "", files: [] });
    const isSent = await attempt(text, files);
    if (!isSent) change({ text: text + latest.current.text, files: [...files, ...latest.current.files] });
    if (hasFiles) setFiles(latest.current.files);
  }

  function attach(added: readonly File[]) {
    const tooLarge = added.filter(({ size }) => size > MAX_FILE_BYTES);
    const names = tooLarge.map(({ name, size }) => `${name} (${sizeText(size, locale)})`).join(", ");
    report(names ? format(strings.fileTooLarge, names) : undefined);
    setFiles([...latest.current.files, ...added.filter((file) => !tooLarge.includes(file))]);
  }

  /** Sends this text alone, and leaves what is typed as it is. */
  async function sendSuggestion(text: string) {
    if (!(await attempt(text, [])) && !latest.current.text) change({ text });
  }

  async function attempt(text: string, files: readonly File[]): Promise<boolean> {
    saved.tab.set({ pending: undefined });
    const outcome = await deliver(text.trim(), files);
    if (outcome === "needs_setup") saved.tab.set({ pending: text });
    return outcome === "sent";
  }

  return {
    ...shown,
    send,
    sendSuggestion,
    attach,
    detach: (file: File) => setFiles(latest.current.files.filter((other) => other !== file)),
    type(text: string) {
      saved.tab.set({ pending: undefined });
      change({ text });
    },
    /** Sends the message that was waiting for set-up. Returns whether there was one. */
    sendPending(): boolean {
      const { pending } = saved.tab.get();
      if (pending === undefined) return false;
      void restored.current.then(() => (pending === latest.current.text ? send() : sendSuggestion(pending)));
      return true;
    },
  };
}
