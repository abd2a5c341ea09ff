import type { ImagePart, TextPart } from "../core/chat.ts";
import { AgentError } from "../core/errors.ts";
import { MAX_SIZE } from "../core/limits.ts";
import { refuse } from "../core/options.ts";
import { asImage } from "../tools/images.ts";

type Piece = string | Blob | TextPart | ImagePart;

/** A message: text, an image (a `Blob` or a `File`), or a list of those. */
export type Input = Piece | readonly Piece[];

export async function toParts(input: Input): Promise<(TextPart | ImagePart)[]> {
  const all = await Promise.all(([input].flat() as Piece[]).map(toPart));
  const parts = all.filter((part) => part.type === "image" || part.text.trim());
  if (parts.length === 0) refuse("The message is empty. Send some text or an image.");
  const size = parts.reduce((sum, part) => sum + (part.type === "text" ? part.text.length : 0), 0);
  if (size > MAX_SIZE) throw new AgentError("too_large", "The message's text passes 16 MB. Send less of it.");
  return parts;
}

async function toPart(piece: Piece): Promise<TextPart | ImagePart> {
  if (typeof piece === "string") return { type: "text", text: piece };
  if (piece?.type === "text" && "text" in piece && typeof piece.text === "string") return toPart(piece.text);
  const image = await asImage(piece);
  if (image) return image;
  refuse("A message is text, an image (PNG, JPEG, GIF or WebP), or a list of those.");
}
