import { expect, test } from "vitest";
import { calling, callsIn, resultsIn, said, scripted, tool } from "../support/agent.ts";

const CSV = "item;price\nCafé;3,50\n茶;9\n";
const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");
const csv = (content = CSV, type = "text/csv", name = "costs.csv") => new File([content], name, { type });

test.each([
  ["plain", csv()],
  ["with a byte order mark", csv(`\ufeff${CSV}`)],
  ["with CRLF", csv(CSV.replaceAll("\n", "\r\n"))],
  ["in UTF-16", csv(utf16(CSV))],
  ["in big-endian UTF-16", csv(utf16(CSV).swap16())],
  ["with no type", csv(CSV, "")],
  ["with the type that Windows gives it", csv(CSV, "application/vnd.ms-excel")],
])("a text file %s reaches the model under its name", async (_, file) => {
  const { chat, requests } = scripted([]);
  await chat.send(["Add it up", file]);
  expect(said(requests[0].turns)).toEqual([`user: Add it up|<file name="costs.csv">\n${CSV}\n</file>`]);
});

test.each([
  [
    "in Latin-1",
    csv(Buffer.from("Café;3", "latin1"), "application/vnd.ms-excel"),
    /"costs.csv" is text in an encoding other than UTF-8/,
  ],
  ["in UTF-16 with no mark", csv(Buffer.from("a;b", "utf16le")), /Save it as UTF-8/],
  ["past the limit", csv(new Uint8Array(51 * 2 ** 20)), /"costs.csv" is 51.0 MB, and the limit for a file is 50 MB/],
])("a file %s is refused with the cause, and nothing is sent", async (_, file, message) => {
  const { chat } = scripted([]);
  await expect(chat.send(["Read it", file])).rejects.toThrow(message);
  expect(chat.getSnapshot().messages).toEqual([]);
});

test("a long file is shortened for the model, which can search it, and tools get all of it", async () => {
  const content = `${"filler,1\n".repeat(5000)}needle,42\n`;
  const { chat, requests } = scripted(
    [
      ({ turns }) =>
        calling(["read_result", { id: /with id "(\w+)"/.exec(said(turns)[0])[1], search: "needle" }], "size"),
    ],
    { tools: [tool("size", async (_, { files }) => [files[0].name, (await files[0].text()).length])] },
  );
  await chat.send(csv(content));
  expect(said(requests[0].turns)[0]).not.toContain("needle");
  expect(resultsIn(requests[1])[0]).toContain("needle,42");
  expect(callsIn(chat)[1].output).toEqual(["costs.csv", content.length]);
});

test("of a file that the model cannot take, it and the user are told the name, type and size", async () => {
  const { chat, requests } = scripted([]);
  await chat.send(new File([new Uint8Array([80, 75, 3, 4, 0, 200])], "all.zip", { type: "application/zip" }));
  const [{ parts }, answer] = chat.getSnapshot().messages;
  expect(parts).toEqual([
    { type: "file", id: expect.any(String), name: "all.zip", mediaType: "application/zip", size: 6 },
  ]);
  expect(said(requests[0].turns)[0]).toContain('"all.zip" (application/zip, 6 bytes)');
  expect(answer.unreadFiles).toEqual(parts);
});

test("an image with no type, or a wrong one, is known by its bytes", async () => {
  const { chat } = scripted([]);
  const jpeg = new Uint8Array([0xff, 0xd8, 0xff, 0xe0]);
  await chat.send([new File([jpeg], "a"), new File([jpeg], "b.png", { type: "image/png" })]);
  expect(chat.getSnapshot().messages[0].parts.map(({ mediaType }) => mediaType)).toEqual(["image/jpeg", "image/jpeg"]);
});

test("a file travels in a fork and in an export, byte for byte, and goes with its last chat", async () => {
  const { agent, chat } = scripted([]);
  await chat.send(csv(utf16(CSV)));
  const [{ id }] = chat.getSnapshot().messages[0].parts;
  const bytesIn = async (holder) => Buffer.from(await (await holder.file(id)).arrayBuffer());
  const fork = await chat.fork();
  await agent.chats.delete(chat.id);
  expect(await bytesIn(fork)).toEqual(utf16(CSV));

  const other = scripted([]).agent;
  await other.import(await agent.export());
  expect(await bytesIn(other.chat(fork.id))).toEqual(utf16(CSV));
  await agent.chats.delete(fork.id);
  expect(await agent.export()).not.toContain(utf16(CSV).toString("base64"));
});
