import { expect, test } from "vitest";
import { readDue } from "../../demo/assistant/due.ts";

/** Wednesday the 23rd, in the machine's time zone. */
const NOW = new Date(2026, 11, 23, 9, 41);

function read(text, now = NOW) {
  const date = new Date(readDue(text, now));
  return `${date.getDate()} ${date.toTimeString().slice(0, 5)}`;
}

test.each([
  ["Remind me at five to call Mum", "23 17:00"],
  ["Call Mum at 5", "23 17:00"],
  ["At five call Mum", "23 17:00"],
  ["Call Mum at ten", "23 10:00"],
  ["Call Mum at nine", "23 21:00"],
  ["Call Mum at 9am", "24 09:00"],
  ["Train at 05:30", "24 05:30"],
  ["Train at 8:30", "23 20:30"],
  ["Tea at five thirty", "23 17:30"],
  ["Tea at four forty-five pm", "23 16:45"],
  ["Tea at half past four", "23 16:30"],
  ["Tea at a quarter to one", "23 12:45"],
  ["Tea five o'clock", "23 17:00"],
  ["Send it by 5", "23 17:00"],
  ["Lunch at noon", "23 12:00"],
  ["Lock up at midnight", "24 00:00"],
  ["Dentist tomorrow at nine", "24 09:00"],
  ["Tomorrow, call the bank at 3", "24 15:00"],
  ["Bins tomorrow", "24 09:00"],
  ["Bins today", "23 18:00"],
  ["Bins tonight", "23 20:00"],
  ["Bins this afternoon", "23 15:00"],
  ["Run tomorrow morning at five", "24 05:00"],
  ["Film tomorrow at 7 in the evening", "24 19:00"],
  ["Pay the day after tomorrow", "25 09:00"],
  ["Pay by Friday", "25 09:00"],
  ["Swim on Sat", "26 09:00"],
  ["Swim on Wednesday at 8am", "30 08:00"],
  ["Pay rent on the 5th", "5 09:00"],
  ["Pay rent on Jan 5 at 2pm", "5 14:00"],
  ["Check the oven in ten minutes", "23 09:51"],
  ["Renew it in 2 days", "25 09:00"],
  ["Buy 2 eggs at 5pm", "23 17:00"],
  ["At five, book a table for Friday", "23 17:00"],
  ["五点提醒我开会", "23 17:00"],
  ["提醒我在五点钟开会", "23 17:00"],
  ["下午三点半取快递", "23 15:30"],
  ["五点一刻开会", "23 17:15"],
  ["一点开会", "23 13:00"],
  ["明天早上八点吃药", "24 08:00"],
  ["明天提醒我五点开会", "24 17:00"],
  ["明天买一点牛奶", "24 09:00"],
  ["后天交房租", "25 09:00"],
  ["今晚倒垃圾", "23 20:00"],
  ["今晚十二点抢票", "24 00:00"],
  ["中午一点吃饭", "23 13:00"],
  ["下周一上午九点开会", "28 09:00"],
  ["一个小时以后关火", "23 10:41"],
  ["17:00开会", "23 17:00"],
  ["明天下午兩點開會", "24 14:00"],
])("%s is due on day %s", (text, due) => {
  expect(read(text)).toBe(due);
});

test.each([
  ...["buy 2 eggs", "room 5", "sun cream", "fix the sat nav", "buy 1/2 kg of rice", "3-4 eggs", "five to ten people"],
  ...["look at 2 flats", "meet at 5 Mill Lane", "run for 20 minutes", "get a second opinion", "the morning paper"],
  ...["call May", "join the march", "do it now", "what I said yesterday", "the office on the 5th floor", ""],
  ...["买一点牛奶", "快一点", "写三点建议", "买2个鸡蛋", "去5号楼", "跑步20分钟", "昨天的报告"],
])("%j has no time", (text) => {
  expect(readDue(text, NOW)).toBeUndefined();
});

test("late in the day, a time is still ahead", () => {
  const late = new Date(2026, 11, 23, 22, 10);
  expect(read("Tea at five", late)).toBe("24 17:00");
  expect(read("Wake me at seven", late)).toBe("24 07:00");
  expect(read("Bins tonight", late)).toBe("23 23:00");
});
