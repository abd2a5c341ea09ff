const LENGTH = 80;

/** Enough of an item's text to know it by. */
export function excerpt(text: string): string {
  const characters = [...text];
  return characters.length > LENGTH ? `${characters.slice(0, LENGTH).join("")}…` : text;
}
