// What a small model is sent. It reads slowly and copies whatever it sees, so it gets little but the present request.

import type { ModelRequest, ModelTurn, PdfPart } from "tabloop";
import { describeTime, type Item, isChinese, toResult } from "./tools/describe.ts";
import { shareIn } from "./tools/match.ts";
import type { SavedItems } from "./tools/saved-items.ts";

type Request = ModelRequest<PdfPart>;
type Turn = ModelTurn<PdfPart>;

const MOST_ITEMS = 3;
const MOST_TODOS = 20;
/** How many turns before the message are kept when it needs no tool. */
const TALK_TURNS = 4;

export function textOf(turn: Turn | undefined): string {
  return (turn?.parts ?? []).flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");
}

const userTurn = (text: string): Turn => ({ role: "user", parts: [{ type: "text", text }] });

/** Rewrites a request whose one `tool` the router has chosen. */
export async function forSmallModel(request: Request, tool: string, saved: SavedItems): Promise<Request> {
  const at = request.turns.findLastIndex(({ role }) => role === "user");
  const message = textOf(request.turns[at]);
  const [earlier, steps] = [request.turns.slice(0, at), request.turns.slice(at + 1)];
  // Left to itself, it translates a Chinese to-do into English.
  const asked = isChinese(message) ? `${message}\n（请用中文）` : message;
  // Unless it is told to make the call, it often says that it has no such tool.
  const ordered = `${asked}\n\n${isChinese(message) ? `调用 ${tool}。` : `Call ${tool}.`}`;
  const withTurns = (...turns: Turn[]) => ({ ...request, turns: [...turns, ...steps] });

  /** A call that only reads is shown as already made. That saves a step, and the model cannot skip it. */
  const withResult = (input: { query?: string }, output: object) => {
    const result = { text: JSON.stringify(output), images: [], isError: false };
    const call = { type: "call" as const, id: "read", name: tool, input, result };
    return withTurns(userTurn(asked), { role: "assistant", parts: [call] });
  };

  const withNoTool = () => ({ ...withTurns(...recentTalk(earlier), userTurn(asked)), tools: [] });

  switch (tool) {
    case "no_tool":
      return withNoTool();
    case "search_saved": {
      const items = await bearingOn(message, saved);
      return items.length > 0 ? withResult({ query: message }, toResult(items)) : withNoTool();
    }
    case "list_todos":
      return withResult({}, toResult((await saved.openTodos()).slice(0, MOST_TODOS)));
    case "get_time":
      return withResult({}, { now: describeTime(Date.now(), message) });
    case "change_item": {
      const [item] = await bearingOn(message, saved);
      return withTurns(userTurn(item ? `Present text: ${item.text}\n\n${ordered}` : ordered));
    }
    // Shown saved items beside a tool that adds, ticks or deletes, it would use the tool on each of them.
    default:
      return withTurns(userTurn(ordered));
  }
}

/** The items that search finds. Those that are only near in meaning are left out if others share a word. */
async function bearingOn(message: string, saved: SavedItems): Promise<Item[]> {
  const share = ({ text }: Item) => shareIn(message, text);
  const found = (await saved.search(message, MOST_ITEMS)).toSorted((a, b) => share(b) - share(a));
  return found.some(share) ? found.filter(share).slice(0, MOST_ITEMS) : found;
}

/** What was said, without the calls, starting with a turn of the user's. */
function recentTalk(turns: Turn[]): Turn[] {
  const said = turns.filter(textOf).slice(-TALK_TURNS);
  const start = said.findIndex(({ role }) => role === "user");
  return start < 0
    ? []
    : said.slice(start).map((turn) => ({ role: turn.role, parts: [{ type: "text", text: textOf(turn) }] }));
}
