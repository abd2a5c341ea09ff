// What a visitor does on the set-up screen.

export const keyField = (page) => page.locator("input[type=password]");
export const lifetime = (page) => page.getByRole("combobox", { name: "Keep the key" });
export const modelList = (page) => page.getByRole("combobox", { name: "Model" });

export async function enterKey(page, key) {
  await keyField(page).fill(key);
  await keyField(page).press("Enter");
}

export async function pickServer(page, address, provider = "openai-compatible") {
  await page.getByRole("combobox", { name: "Provider" }).selectOption(provider);
  await page.getByLabel("Server address").fill(address);
}
