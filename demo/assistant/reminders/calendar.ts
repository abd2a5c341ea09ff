import { saveFile } from "../save-file.ts";

interface Reminder {
  id: string;
  text: string;
  due: string;
}

/** The library escapes what is special in a line, but not a lone CR, which some calendars take for the line's end. */
const toOneLine = (text: string) => text.replace(/[\p{Cc}\u2028\u2029]+/gu, " ");

/** An iCalendar file with an event and an alarm for each. Importing a to-do again updates its event. */
export async function toCalendar(reminders: readonly Reminder[]): Promise<string> {
  const { createEvents } = await import("ics");
  const { error, value } = createEvents(
    reminders.map(({ id, text, due }) => ({
      uid: `${encodeURIComponent(id.toWellFormed())}@assistant.tabloop`,
      title: toOneLine(text),
      start: Date.parse(due),
      duration: { minutes: 15 },
      transp: "TRANSPARENT",
      alarms: [{ action: "display", description: toOneLine(text), trigger: Date.parse(due) }],
    })),
    { productId: "-//Tabloop//Assistant//EN" },
  );
  if (!value) throw error;
  return value;
}

export async function saveCalendar(reminders: readonly Reminder[]): Promise<void> {
  saveFile("reminders.ics", "text/calendar", await toCalendar(reminders));
}
