import type { ComponentChildren } from "preact";
import { useWidget } from "./context.ts";
import { fieldsOf, headlineOf, isKeyError } from "./setup/error-kind.ts";

/** A state of the chat, beside the buttons that act on it. */
export function Notice({ text, children }: { text: string; children?: ComponentChildren }) {
  return (
    <div part="notice" role="status">
      <p class="grow">{text}</p>
      {children}
    </div>
  );
}

/** Input that the user can mend. Its reason is for them, so it is shown unasked. */
export class Refusal extends Error {
  readonly headline: string;

  constructor(headline: string, reason: string) {
    super(reason);
    this.headline = headline;
  }
}

interface ErrorNoticeProps {
  /** A string is shown as it is. */
  error: unknown;
  /** In place of the usual line for this kind of error. */
  headline?: string;
  children?: ComponentChildren;
}

/** A line for the visitor, with the developer's message behind "Details". */
export function ErrorNotice({ error, headline, children }: ErrorNoticeProps) {
  const { strings, models } = useWidget();
  const { message } = fieldsOf(error);
  // Only an agent's errors are about keys, so `models` is there, even though this also shows a failure to make one.
  const isSiteRefusal = isKeyError(error) && !models.wantsKey(error);
  const refusal = error instanceof Refusal ? error : undefined;
  return (
    <div part="notice error" role="alert">
      <div class="grow explanation">
        <p>{headline ?? refusal?.headline ?? (isSiteRefusal ? strings.siteRefused : headlineOf(error, strings))}</p>
        {message && (
          <details open={!!refusal}>
            <summary>{strings.details}</summary>
            <span lang="en">{message}</span>
          </details>
        )}
      </div>
      {children}
    </div>
  );
}
