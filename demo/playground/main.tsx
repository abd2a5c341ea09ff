import { render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Live } from "./live.tsx";
import { Tour } from "./tour.tsx";

/** The mode is in the address, so that a reload comes back to the run that it cut. */
function asksForLive(): boolean {
  // OpenRouter's sign-in returns with a code, and no fragment.
  return location.hash ? location.hash === "#live" : new URLSearchParams(location.search).has("code");
}

function Playground() {
  const [isLive, setLive] = useState(asksForLive);
  useEffect(() => addEventListener("hashchange", () => setLive(asksForLive())), []);

  return (
    <>
      <nav class="modes" aria-label="Model">
        <a href="#tour" aria-current={!isLive}>
          Scripted tour
        </a>
        <a href="#live" aria-current={isLive}>
          Your model
        </a>
      </nav>
      {isLive ? <Live /> : <Tour />}
    </>
  );
}

render(<Playground />, document.getElementById("playground") as HTMLElement);
