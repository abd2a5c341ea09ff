// Images for tests, drawn in the page.

/** In the page: defines `photo(width, height, { type, quality, rotated })`. Its left half is red, and the rest is noise. */
export function definePhoto() {
  globalThis.photo = async (width, height, { type = "image/jpeg", quality = 0.9, rotated = false } = {}) => {
    const pixels = new ImageData(width, height);
    const words = new Uint32Array(pixels.data.buffer);
    for (let i = 0, seed = width; i < words.length; i++) {
      seed = Math.imul(seed, 1_664_525) + 1_013_904_223;
      words[i] = i % width < width / 2 ? 0xff0000ff : 0xff000000 | (seed >>> 8);
    }
    const canvas = new OffscreenCanvas(width, height);
    canvas.getContext("2d").putImageData(pixels, 0, 0);
    const blob = await canvas.convertToBlob({ type, quality });
    if (!rotated) return blob;
    // An EXIF segment whose orientation is 6: turn a quarter clockwise.
    const exif = "ffe10022457869660000 4d4d002a00000008 0001 011200030000000100060000 00000000".match(/\w\w/g);
    const segment = Uint8Array.from(exif, (hex) => Number.parseInt(hex, 16));
    return new Blob([blob.slice(0, 2), segment, blob.slice(2)], { type });
  };
}
