import type { ImagePart } from "tabloop";
import { h } from "../dom.ts";

const MAX_SIDE = 640;

/** Shows an image on a canvas, as a strict Content Security Policy blocks `data:` and `blob:` addresses. */
export function picture(image: Blob | ImagePart, label: string): HTMLCanvasElement {
  const canvas = h("canvas", { role: "img", "aria-label": label });
  async function draw() {
    const bitmap = await createImageBitmap(image instanceof Blob ? image : toBlob(image));
    const scale = Math.min(1, MAX_SIDE / Math.max(bitmap.width, bitmap.height));
    canvas.width = Math.ceil(bitmap.width * scale);
    canvas.height = Math.ceil(bitmap.height * scale);
    canvas.getContext("2d")?.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
    bitmap.close();
  }
  // An image that cannot be decoded stays an empty frame.
  draw().catch(() => {});
  return canvas;
}

function toBlob({ data }: ImagePart): Blob {
  const binary = atob(data);
  return new Blob([new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index))]);
}
