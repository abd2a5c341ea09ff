/** Held here, or Safari may collect it while the user is still choosing. */
let picker: HTMLInputElement;

/** Opens the browser's file picker. */
export function pickFiles(options: { accept?: string; multiple?: boolean }, onPick: (files: File[]) => unknown): void {
  picker = Object.assign(document.createElement("input"), { type: "file", ...options });
  picker.onchange = () => onPick([...(picker.files ?? [])]);
  picker.click();
}
