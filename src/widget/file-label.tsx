import { useWidget } from "./context.ts";
import { Icon } from "./icon.tsx";

/** What a file's chip shows. */
export function FileLabel({ file }: { file: { name: string; size: number } }) {
  const { locale } = useWidget();
  return (
    <>
      <Icon name="file" />
      <bdi class="grow">{file.name}</bdi> <small>{sizeText(file.size, locale)}</small>
    </>
  );
}

/** Rounded up, so that a file just past a limit does not seem to be within it. */
export function sizeText(bytes: number, locale: string): string {
  const [amount, unit] = bytes < 2 ** 20 ? [bytes / 2 ** 10, "kB"] : [bytes / 2 ** 20, "MB"];
  return `${(Math.ceil(amount * 10) / 10).toLocaleString(locale)} ${unit}`;
}
