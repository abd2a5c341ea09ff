/** An excerpt as one line of text, without the Markdown that was meant for the model. */
export function plainText(markdown: string): string {
  return markdown
    .replace(/^\s*(```|:::).*|^#+ /gm, "")
    .replace(/!?\[([^[\]]*)\]\([^)]*\)/g, "$1")
    .replace(/(`+)(.+?)\1|\*\*(.+?)\*\*/g, "$2$3")
    .replace(/\s+/g, " ")
    .trim();
}
