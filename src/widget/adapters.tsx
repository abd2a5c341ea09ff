// The hand-built views as components, until each is rewritten.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useWidget } from "./context.ts";
import { errorNotice } from "./notice.ts";
import { modelChoice as plainChoice } from "./setup/model-choice.ts";
import { setup } from "./setup/setup.ts";

export type ModelChoice = ReturnType<typeof modelChoice>;

export function modelChoice(...given: Parameters<typeof plainChoice>) {
  return {
    ...plainChoice(...given),
    subscribe: (_listener: () => void) => () => {},
    wantsKey: ({ code }: { code: string }) => code === "no_key" || code === "bad_key",
  };
}

export function Notice({ text, children }: { text: string; children?: ComponentChildren }) {
  return (
    <div part="notice" role="status">
      <p class="grow">{text}</p>
      {children}
    </div>
  );
}

export function ErrorNotice({ error, children }: { error: unknown; children?: ComponentChildren }) {
  const words = errorNotice(useWidget().strings, error).firstChild;
  const [headline, details] = [...(words?.childNodes ?? [])].map((node) => node.textContent);
  return (
    <div part="notice error" role="alert">
      <p class="grow">
        {headline}
        {details && <small>{details}</small>}
      </p>
      {children}
    </div>
  );
}

export function Setup({ problem, signedIn, onDone }: { problem?: unknown; signedIn?: boolean; onDone(): void }) {
  const context = useWidget();
  const root = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    root.current?.replaceChildren(...setup(context, { problem, signedIn, done: onDone }).node.children);
  }, [context.models]);
  return <div ref={root} class="screen padded" />;
}

export { Markdown } from "./markdown/markdown.tsx";
