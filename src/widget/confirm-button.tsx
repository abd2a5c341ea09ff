import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useWidget } from "./context.ts";

/** A button that destroys something once it is confirmed. A second press in the same place cancels. */
export function ConfirmButton({ label, onConfirm }: { label: string; onConfirm: () => void }) {
  const { strings } = useWidget();
  const [asking, setAsking] = useState(false);
  const toggle = useRef<HTMLButtonElement>(null);
  const width = useRef(0);

  // Cancel is at least as wide as the button that it replaces, so the confirming one is never under the pointer.
  useLayoutEffect(() => {
    if (!asking) width.current = toggle.current?.offsetWidth ?? 0;
  });

  function confirm() {
    toggle.current?.focus();
    setAsking(false);
    onConfirm();
  }

  return (
    <div class="row end">
      {asking && (
        <button type="button" class="button primary" onClick={confirm}>
          {label}
        </button>
      )}
      <button
        ref={toggle}
        type="button"
        class="button"
        style={{ minWidth: asking ? `${width.current}px` : undefined }}
        onClick={() => setAsking(!asking)}
      >
        {asking ? strings.cancel : label}
      </button>
    </div>
  );
}
