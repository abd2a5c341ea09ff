import type { FunctionComponent } from "preact";
import { useMemo } from "preact/hooks";

/** A component that is drawn again only when a prop changes: Preact skips an element that it has seen before. */
export function memo<Props extends object>(Component: FunctionComponent<Props>): FunctionComponent<Props> {
  return (props) => useMemo(() => <Component {...props} />, Object.values(props));
}
