import type { SiteSearchResult } from "tabloop";

/** A question that waits for a model. It is saved for the tab, since following a result leaves the page. */
export interface Searched {
  chatId: string;
  question: string;
  /** Absent until the search has ended. */
  found?: Found;
}

export interface Found {
  results: SiteSearchResult[];
  /** Part of the site was not searched. */
  isPartial: boolean;
}
