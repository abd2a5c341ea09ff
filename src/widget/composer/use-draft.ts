// The message that is being written. It outlasts a reload, and comes back if it could not be sent.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useWidget } from "../context.ts";
import { loadAttachments, saveAttachments } from "./attachment-store.ts";

interface Content {
  text: string;
  files: readonly File[];
}

type Deliver = (message: (string | File)[]) => Promise<"sent" | "refused" | "needs_setup">;

export type Draft = ReturnType<typeof useDraft>;

export function useDraft(deliver: Deliver) {
  const { saved, strings, report } = useWidget();
  const [shown, setShown] = useState<Content>(() => ({ text: saved.tab.get().draft ?? "", files: [] }));
  /** Ahead of `shown` until the next draw, and current in callbacks that outlive theirs. */
  const latest = useRef(shown);
  const restored = useRef<Promise<void>>(Promise.resolve());

  function change(changes: Partial<Content>) {
    latest.current = { ...latest.current, ...changes };
    setShown(latest.current);
    saved.tab.set({ draft: latest.current.text });
  }

  function setFiles(files: readonly File[]) {
    if (files.length === 0 && latest.current.files.length === 0) return;
    change({ files });
    saveAttachments(saved, files);
  }

  useLayoutEffect(() => {
    restored.current = loadAttachments(saved).then(
      (files) => change({ files: [...files, ...latest.current.files] }),
      () => report(strings.lostImages),
    );
  }, [saved]);

  async function send() {
    const { text, files } = latest.current;
    if (!text.trim() && files.length === 0) return;
    change({ text: "" });
    setFiles([]);
    if (await attempt(text, files)) return;
    change({ text: text + latest.current.text });
    setFiles([...files, ...latest.current.files]);
  }

  /** Sends this text alone, and leaves what is typed as it is. */
  async function sendSuggestion(text: string) {
    if (!(await attempt(text, [])) && !latest.current.text) change({ text });
  }

  async function attempt(text: string, files: readonly File[]): Promise<boolean> {
    saved.tab.set({ pending: undefined });
    const outcome = await deliver([...files, text.trim()]);
    if (outcome === "needs_setup") saved.tab.set({ pending: text });
    return outcome === "sent";
  }

  return {
    ...shown,
    send,
    sendSuggestion,
    attach: (files: readonly File[]) => setFiles([...latest.current.files, ...files]),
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
