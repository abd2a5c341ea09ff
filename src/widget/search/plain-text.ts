/** An excerpt as one line of text, without the Markdown that was meant for the model. */
export function plainText(markdown: string): string {
  return markdown
    .replace(/^ *(```|:::).*|^ *(#+|[*-]) /gm, "")
    .replace(/!?\[([^[\]]*)\]\([^)]*\)/g, "$1")
    .replace(/(`+)(.+?)\1|\B(\*\*?)(\S.*?)\3\B/g, "$2$4")
    .replace(/\s+/g, " ")
    .trim();
}
