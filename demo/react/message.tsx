/** @jsxImportSource react */

import type { Chat, Message, Part, ToolPart } from "tabloop";
import { Chart } from "./chart.tsx";

interface Props {
  chat: Chat;
  message: Message;
  onEdit(message: Message): void;
}

export function MessageView({ chat, message, onEdit }: Props) {
  return (
    <li className={message.role}>
      {message.parts.map((part, index) => (
        <PartView key={index} chat={chat} part={part} />
      ))}
      {message.role === "user" && (
        <button type="button" onClick={() => onEdit(message)}>
          Edit
        </button>
      )}
    </li>
  );
}

function PartView({ chat, part }: { chat: Chat; part: Part }) {
  if (part.type === "text") return <p>{part.text}</p>;
  if (part.type === "file") return <p className="note">{part.name}</p>;
  if (part.type !== "tool") return null;
  if (part.name === "ask_user") return <Question chat={chat} call={part} />;
  return part.state === "done" ? <Chart chat={chat} callId={part.callId} /> : <p className="note">{part.label}</p>;
}

function Question({ chat, call }: { chat: Chat; call: ToolPart }) {
  const { question, choices = [] } = (call.input ?? {}) as { question?: string; choices?: string[] };
  return (
    <>
      <p>{question}</p>
      {call.state === "done" && <p className="note">{String(call.output)}</p>}
      {call.state === "question" &&
        choices.map((choice) => (
          <button key={choice} type="button" onClick={() => chat.respond(call.callId, choice)}>
            {choice}
          </button>
        ))}
    </>
  );
}
