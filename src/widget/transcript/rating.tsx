import { useState } from "preact/hooks";
import { useWidget } from "../context.ts";
import type { Feedback } from "../element-type.ts";
import { IconButton } from "../icon.tsx";

/** The two buttons that rate an answer, if the site asks for feedback. */
export function Rating({ messageId }: { messageId: string }) {
  const { strings, saved, onFeedback } = useWidget();
  const [given, setGiven] = useState(() => saved.tab.get().ratings?.[messageId]);
  if (!onFeedback) return null;

  function rate(rating: Feedback["rating"]) {
    if (rating === given) return;
    setGiven(rating);
    saved.tab.set({ ratings: { ...saved.tab.get().ratings, [messageId]: rating } });
    onFeedback?.({ messageId, rating });
  }

  return (
    <>
      <IconButton icon="thumb" label={strings.helpful} aria-pressed={given === "up"} onClick={() => rate("up")} />
      <IconButton
        icon="thumb"
        class="icon upside-down"
        label={strings.unhelpful}
        aria-pressed={given === "down"}
        onClick={() => rate("down")}
      />
    </>
  );
}
