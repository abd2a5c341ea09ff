import type { ButtonHTMLAttributes } from "preact";
import { ALERT_PATH, CHAT_PATH } from "./launcher-icons.ts";

/** Strokes on a grid of 24 by 24. */
const PATHS = {
  chat: CHAT_PATH,
  close: "M6 6l12 12M18 6L6 18",
  add: "M12 5v14M5 12h14",
  back: "M15 5l-7 7 7 7",
  up: "M12 19V5M6 11l6-6 6 6",
  down: "M12 5v14M6 13l6 6 6-6",
  stop: "M7 7h10v10H7z",
  list: "M4 6h16M4 12h16M4 18h10",
  settings: "M4 8h16M4 16h16M9 5v6M15 13v6",
  attach: "M18 8v8a6 6 0 0 1-12 0V6a4 4 0 0 1 8 0v10a2 2 0 0 1-4 0V8",
  file: "M6 3h8l5 5v13H6zM13 3v6h6",
  branch: "M12 21v-9L4 4M12 12l8-8M4 9V4h5M15 4h5v5",
  thumb: "M3 11v9M7 20v-9l4-8 3 1-1 6h8l-2 10z",
  copy: "M9 9h11v11H9zM15 5V4H4v11h1",
  done: "M5 13l4 4L19 7",
  retry: "M19 15a8 8 0 1 1 0-6M20 4v5h-5",
  busy: "M20 12a8 8 0 1 1-8-8",
  alert: ALERT_PATH,
  edit: "M4 20l1-5L16 4l4 4L9 19z",
  delete: "M4 7h16M9 4h6M6 7l1 13h10l1-13",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg viewBox="0 0 24 24" aria-hidden="true" class={`i-${name}`}>
      <path d={PATHS[name]} />
    </svg>
  );
}

interface IconButtonProps extends ButtonHTMLAttributes<HTMLButtonElement> {
  icon: IconName;
  label: string;
}

export function IconButton({ icon, label, ...attributes }: IconButtonProps) {
  return (
    <button type="button" class="icon" title={label} aria-label={label} {...attributes}>
      <Icon name={icon} />
    </button>
  );
}
