import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { strings } from "./strings.ts";

interface Props {
  text: string;
  error: unknown;
  children?: ComponentChildren;
}

/** Says what failed and what to do. The error's own words are for developers, so they are folded away. */
export function Problem({ text, error, children }: Props) {
  return (
    <div class="problem" role="alert">
      <p>{text}</p>
      <details>
        <summary>{strings.details}</summary>
        <p lang="en">{error instanceof Error ? error.message : String(error)}</p>
      </details>
      {children}
    </div>
  );
}

/** `attempt` runs an action. If that fails, `problem` shows the text until the next attempt. */
export function useAttempt() {
  const [failure, setFailure] = useState<Props>();
  async function attempt(text: string, action: () => Promise<unknown>): Promise<void> {
    setFailure(undefined);
    await action().catch((error: unknown) => setFailure({ text, error }));
  }
  return { attempt, problem: failure && <Problem {...failure} /> };
}
