import { useState } from "preact/hooks";
import { toLocalTime } from "../local-time.ts";
import { useAttempt } from "../problem.tsx";
import type { Item } from "../saved/collection.ts";
import { strings } from "../strings.ts";
import { saveCalendar } from "./calendar.ts";

const HOUR_MS = 3_600_000;

/** Sets or removes the time of one to-do. */
export function DueEditor({ item, onChange }: { item: Item; onChange(due: string | undefined): void }) {
  const { due } = item;
  const [initial] = useState(() => toLocalTime(due ?? Date.now() + HOUR_MS));
  const { attempt, problem } = useAttempt();

  function submit(event: SubmitEvent & { currentTarget: HTMLFormElement }) {
    event.preventDefault();
    onChange(new Date(String(new FormData(event.currentTarget).get("due"))).toISOString());
  }

  return (
    <form class="due" onSubmit={submit}>
      <label>
        {strings.remindAt}
        <input name="due" type="datetime-local" required max="9999-01-01T00:00" defaultValue={initial} />
      </label>
      <div class="buttons">
        <button type="submit" class="primary">
          {strings.save}
        </button>
        {due && (
          <>
            <button type="button" onClick={() => onChange(undefined)}>
              {strings.noTime}
            </button>
            <button
              type="button"
              onClick={() => attempt(strings.calendarFailed, () => saveCalendar([{ ...item, due }]))}
            >
              {strings.toCalendar}
            </button>
          </>
        )}
      </div>
      {problem}
    </form>
  );
}
