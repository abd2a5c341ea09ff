import { useLayoutEffect, useState } from "preact/hooks";
import { Button } from "../button.tsx";
import { useWidget } from "../context.ts";
import { ErrorNotice, Notice } from "../notice.tsx";
import { format } from "../strings/index.ts";
import type { Search } from "./use-search.ts";

interface SearchResultsProps {
  search: Search;
  onAsk(question: string): void;
  onSetUp(): void;
}

/** In place of the transcript: the question, the sections that match it, and the offer of a model. */
export function SearchResults({ search, onAsk, onSetUp }: SearchResultsProps) {
  const { strings, announce } = useWidget();
  const { question, found, error } = search;
  const hasModel = useHasModel();
  const count = found?.results.length;
  const status = !found ? strings.searchingSite : count ? format(strings.searchResults, count) : strings.noResults;
  useLayoutEffect(() => announce(error ? "" : status), [status, error]);

  return (
    <>
      <div class="transcript">
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which the keyboard must be able to do. */}
        <div key={question} part="log" role="log" aria-live="off" aria-label={strings.conversation} tabIndex={0}>
          <div class="messages">
            <div part="message user" dir="auto">
              {question}
            </div>
            <div part="search">
              {error ? <ErrorNotice error={error} headline={strings.searchFailed} /> : <p class="muted">{status}</p>}
              <ol>
                {found?.results.map(({ url, title, excerpt }) => (
                  <li key={url + excerpt} dir="auto">
                    <a href={url}>{title || url}</a>
                    <small>{excerpt}</small>
                  </li>
                ))}
              </ol>
              {found?.isPartial && <small>{strings.searchPartial}</small>}
            </div>
          </div>
        </div>
      </div>
      <Notice text={strings.searchOnly}>
        <Button
          label={hasModel ? strings.askModel : strings.setUpModel}
          onClick={() => (hasModel ? search.handOver(onAsk) : onSetUp())}
        />
      </Notice>
    </>
  );
}

/** One may be set up in another tab while the results are on show. */
function useHasModel(): boolean {
  const { models } = useWidget();
  const [hasModel, setHasModel] = useState(false);
  useLayoutEffect(() => {
    const check = () => models.ready().then(setHasModel, () => {});
    void check();
    return models.subscribe(check);
  }, [models]);
  return hasModel;
}
