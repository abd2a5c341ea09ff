import type { ButtonHTMLAttributes } from "preact";

interface ButtonProps extends ButtonHTMLAttributes<HTMLButtonElement> {
  label: string;
  primary?: boolean;
}

export function Button({ label, primary, ...attributes }: ButtonProps) {
  return (
    <button type="button" class={primary ? "button primary" : "button"} {...attributes}>
      {label}
    </button>
  );
}
