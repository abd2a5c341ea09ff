/** axe-core's findings, and each box that overflows sideways. With SCREENSHOTS=folder, it also keeps a picture. */
export async function audit(page, name) {
  const { SCREENSHOTS } = process.env;
  if (SCREENSHOTS) await page.screenshot({ path: `${SCREENSHOTS}/${name}.png` });
  return page.evaluate(async () => {
    const { violations } = await window.axe.run();
    const boxes = document
      .querySelector("tabloop-chat")
      .shadowRoot.querySelectorAll("[part=panel], .screen, [part=log]");
    return [
      ...violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
      ...[...boxes].filter((box) => box.scrollWidth > box.clientWidth).map((box) => `overflow: ${box.className}`),
    ];
  });
}
