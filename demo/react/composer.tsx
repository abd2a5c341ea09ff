/** @jsxImportSource react */

import { type SubmitEvent, useEffect, useRef, useState } from "react";
import type { Chat, Message } from "tabloop";

const SAMPLE = `date,category,amount
2026-01-04,Groceries,82.40
2026-01-11,Travel,129.00
2026-01-30,Rent,950.00
2026-02-02,Groceries,64.15
2026-02-14,Eating out,71.50
2026-02-27,Rent,950.00
2026-03-08,Travel,310.20
2026-03-15,Groceries,91.05
`;

interface Props {
  chat: Chat;
  isBusy: boolean;
  /** The message that the next one takes back. */
  editing: Message | undefined;
  onDone(): void;
}

export function Composer({ chat, isBusy, editing, onDone }: Props) {
  const [text, setText] = useState("");
  const [file, setFile] = useState<File>();
  const [problem, setProblem] = useState("");
  const input = useRef<HTMLInputElement>(null);

  useEffect(() => {
    if (!editing) return;
    setText(editing.parts.find((part) => part.type === "text")?.text ?? "");
    input.current?.focus();
  }, [editing]);

  async function send(event: SubmitEvent) {
    event.preventDefault();
    const kept = editing?.parts.flatMap((part) => (part.type === "file" ? chat.file(part.id) : [])) ?? [];
    const files = file ? [file] : await Promise.all(kept);
    setText("");
    setFile(undefined);
    setProblem("");
    onDone();
    await chat.send([text, ...files], editing ? { replace: editing.id } : { steer: true }).catch((error) => {
      // A run's failure is in the snapshot. A message that was refused is not, so it is given back.
      if (chat.getSnapshot().error?.message === error.message) return;
      setText(text);
      setFile(file);
      setProblem(error.message);
    });
  }

  return (
    <form onSubmit={send}>
      {problem && <p role="alert">{problem}</p>}
      <input
        aria-label="Message"
        placeholder="Where did my money go?"
        value={text}
        onChange={(event) => setText(event.target.value)}
        ref={input}
        required
      />
      <button type="submit">{editing ? "Ask again" : "Send"}</button>
      {(editing || isBusy) && (
        <button type="button" onClick={editing ? onDone : chat.stop}>
          {editing ? "Cancel" : "Stop"}
        </button>
      )}
      <div className="files">
        <label>
          {file?.name ?? "Attach a CSV file"}
          <input type="file" value="" accept=".csv,text/csv" onChange={(event) => setFile(event.target.files?.[0])} />
        </label>
        <button type="button" onClick={() => setFile(new File([SAMPLE], "sample.csv"))}>
          Use a sample
        </button>
      </div>
    </form>
  );
}
