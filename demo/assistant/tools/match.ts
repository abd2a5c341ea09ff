// Finds an item by its words, so that a model never has to give an id.

const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });

/** Words that say how an item is meant, and not which. */
const FILLER = new Set(
  "a an the my i me to of for in on at is are about and that this it note todo do list task done off".split(" "),
);
const CHINESE_FILLER = /笔记|待办|关于|[的了我把在是那这条]/g;

/** The share of words that must match, so that "call Tom" is not "Call Anna", nor "home wifi code" the office's. */
const LEAST_SHARE = 0.7;

/** Chinese is compared by character, since one phrase is divided into words differently in different sentences. */
function wordsOf(text: string): Set<string> {
  const plain = text.normalize("NFKC").toLowerCase().replace(CHINESE_FILLER, " ");
  const words = Array.from(segmenter.segment(plain))
    .filter(({ isWordLike }) => isWordLike)
    .flatMap(({ segment }) => (/\p{sc=Han}/u.test(segment) ? [...segment] : segment));
  return new Set(words.filter((word) => !FILLER.has(word)).map((word) => word.replace(/(?<=...)(ing|ed|es|e|s)$/, "")));
}

/** The share of the words of `part` that `whole` has too. */
export function shareIn(part: string, whole: string): number {
  const [wanted, held] = [[...wordsOf(part)], wordsOf(whole)];
  return wanted.filter((word) => held.has(word)).length / (wanted.length || 1);
}

/** The items that fit `words` best. None fits unless one of the two has `leastShare` of the other's words. */
export function bestMatches<Item extends { text: string }>(
  items: Item[],
  words: string,
  leastShare = LEAST_SHARE,
): Item[] {
  const scores = items.map(({ text }) => {
    const shares = [shareIn(words, text), shareIn(text, words)] as const;
    return Math.max(...shares) >= leastShare ? shares[0] + shares[1] : 0;
  });
  const best = scores.reduce((most, score) => Math.max(most, score), 0);
  return items.filter((_, i) => best > 0 && scores[i] === best);
}
