import { useLayoutEffect, useState } from "preact/hooks";

/** State that lives outside the components that draw it. */
export class Observable<State extends object> {
  readonly #listeners = new Set<() => void>();
  #state: State;

  constructor(state: State) {
    this.#state = state;
  }

  get state(): State {
    return this.#state;
  }

  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  protected update(change: Partial<State>): void {
    this.#state = { ...this.#state, ...change };
    for (const listener of this.#listeners) listener();
  }
}

/** The present state. The component is drawn again when it changes. */
export function useObserved<State extends object>(source: Observable<State>): State {
  const [, setDrawn] = useState(source.state);
  useLayoutEffect(() => source.subscribe(() => setDrawn(source.state)), [source]);
  return source.state;
}
