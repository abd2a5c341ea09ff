import type { Chat, ToolPart } from "tabloop";
import { Button } from "../button.tsx";
import { useWidget } from "../context.ts";
import { toText } from "./call-details.tsx";

interface QuestionProps {
  chat: Chat;
  call: ToolPart;
  /** The site's card takes the answer and shows it, which leaves only the way to decline. */
  hasSiteCard: boolean;
  decide(decision: (callId: string) => Promise<void>): void;
}

/** What follows the words of a question: the ways to answer it, and later the answer. Other calls have neither. */
export function Question({ chat, call, hasSiteCard, decide }: QuestionProps) {
  const { strings } = useWidget();
  const { state, output, startedAt } = call;

  if (state === "question") {
    return (
      <div class="row choices">
        {!hasSiteCard &&
          choicesOf(call).map((choice) => (
            <Button
              key={choice}
              part="choice"
              dir="auto"
              label={choice}
              onClick={() => decide((callId) => chat.respond(callId, choice))}
            />
          ))}
        <Button class="button decline" label={strings.decline} onClick={() => decide(chat.deny)} />
      </div>
    );
  }
  // Only a question is done without having started.
  if (state !== "done" || startedAt !== undefined || output === undefined || hasSiteCard) return null;
  return (
    <p class="answer">
      <small>{strings.yourAnswer}</small>
      <span dir="auto">{toText(output)}</span>
    </p>
  );
}

/** The input is as the model wrote it, so a choice may be repeated or be a number. */
function choicesOf({ name, input }: ToolPart): string[] {
  const { choices } = Object(input);
  return name === "ask_user" && Array.isArray(choices) ? [...new Set(choices.map((each) => `${each}`.trim()))] : [];
}
