import { expect, test } from "vitest";
import { toCalendar } from "../../demo/assistant/reminders/calendar.ts";

const due = "2030-06-04T08:30:00.000Z";

/** The content lines of a file, unfolded. Any kind of line break ends one, as it does for a lenient reader. */
const linesOf = (file) => file.replace(/\r\n[ \t]/g, "").split(/\r\n|[\r\n\u2028\u2029]/);
const namesOf = (file) => linesOf(file).map((line) => line.split(/[:;]/)[0]);

test("each to-do is an event with an alarm at its time, and keeps its UID", async () => {
  const lines = linesOf(
    await toCalendar([
      { id: "a", text: "Dentist", due },
      { id: "b", text: "吃药", due: "2030-12-31T23:59:00.000Z" },
    ]),
  );
  expect(lines.filter((line) => /^(UID|SUMMARY|DTSTART|TRIGGER)/.test(line))).toEqual([
    ...["UID:a@assistant.tabloop", "SUMMARY:Dentist"],
    ...["DTSTART:20300604T083000Z", "TRIGGER;VALUE=DATE-TIME:20300604T083000Z"],
    ...["UID:b@assistant.tabloop", "SUMMARY:吃药"],
    ...["DTSTART:20301231T235900Z", "TRIGGER;VALUE=DATE-TIME:20301231T235900Z"],
  ]);
});

test.each(["\r\n", "\n", "\r", "\u2028"])("a line break %j in a text or an id starts no property", async (gap) => {
  const text = `Tea${gap}END:VEVENT${gap}URL:x`;
  const plain = await toCalendar([{ id: "a", text: "Tea", due }]);
  expect(namesOf(await toCalendar([{ id: text, text, due }]))).toEqual(namesOf(plain));
});

test("punctuation is escaped, and a long text is folded between characters", async () => {
  const long = "茶🍵".repeat(60);
  const file = await toCalendar([{ id: "a", text: `a,b;c\\n ${long}`, due }]);
  // A character that is split would not survive the encoding.
  const lines = linesOf(Buffer.from(file).toString());
  expect(lines).toContain(`SUMMARY:a\\,b\\;c\\\\n ${long}`);
  expect(lines).toContain(`DESCRIPTION:a\\,b\\;c\\\\n ${long}`);
});
