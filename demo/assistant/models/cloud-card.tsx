import { useObserved } from "../observable.ts";
import { useAttempt } from "../problem.tsx";
import { strings } from "../strings.ts";
import type { Models } from "./models.ts";

/** Names the hosted model. Choosing one is the work of the chat's set-up screen. */
export function CloudCard({ models, onSetUp }: { models: Models; onSetUp(): void }) {
  const { cloud } = useObserved(models);
  const { attempt, problem } = useAttempt();
  return (
    <section class="card" aria-label={strings.cloud}>
      <h2>{strings.cloud}</h2>
      <p class="quiet">{strings.cloudAbout}</p>
      {cloud ? (
        <div class="row">
          <strong>{cloud.id}</strong>
          <button type="button" onClick={onSetUp}>
            {strings.change}
          </button>
          <button type="button" onClick={() => attempt(strings.forgetFailed, () => models.forgetCloud())}>
            {strings.forget}
          </button>
        </div>
      ) : (
        <button type="button" onClick={onSetUp}>
          {strings.useCloud}
        </button>
      )}
      {problem}
    </section>
  );
}
