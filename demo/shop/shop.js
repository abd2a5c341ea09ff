// The cart and the checkout. The shop has no server, so they live in the browser. Nothing here knows of the assistant.

const TEAS = {
  sencha: { name: "Spring sencha", price: 9 },
  oolong: { name: "Roasted oolong", price: 12 },
  rooibos: { name: "Honey rooibos", price: 7 },
};
const OUTSIDE_EU = ["Norway", "United Kingdom"];

const byId = (id) => document.getElementById(id);
const read = (storage, key) => JSON.parse(storage.getItem(`kettle:${key}`));
const write = (storage, key, value) => storage.setItem(`kettle:${key}`, JSON.stringify(value));
/** The number of tins of each tea. */
const readCart = () => read(localStorage, "cart") ?? {};

/** Hands a form's values to `save`, then goes to the form's address without them. */
function onSubmit(id, save) {
  byId(id)?.addEventListener("submit", (event) => {
    event.preventDefault();
    save(Object.fromEntries(new FormData(event.target)));
    location.assign(event.target.action);
  });
}

function removeButton(tea) {
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: "Remove" });
  button.addEventListener("click", () => {
    write(localStorage, "cart", { ...readCart(), [tea]: undefined });
    draw();
  });
  return button;
}

function draw() {
  const items = Object.entries(readCart());
  if (!byId("filled")) return;
  byId("empty").hidden = items.length > 0;
  byId("filled").hidden = items.length === 0;

  const table = byId("items");
  if (!table) return;
  const addRow = (...cells) => {
    const row = table.insertRow();
    for (const cell of cells) row.insertCell().append(cell);
  };
  table.replaceChildren();
  for (const [tea, tins] of items) {
    const { name, price } = TEAS[tea];
    addRow(
      `${tins} × ${name}`,
      `€${tins * price}`,
      ...(table.hasAttribute("data-editable") ? [removeButton(tea)] : []),
    );
  }

  const order = byId("order");
  if (!order || items.length === 0) return;
  const address = read(sessionStorage, "address");
  if (!address) return location.replace("address.html");
  const subtotal = items.reduce((sum, [tea, tins]) => sum + tins * TEAS[tea].price, 0);
  const shipping = OUTSIDE_EU.includes(address.country) ? 11 : subtotal < 30 ? 4 : 0;
  addRow("Shipping", `€${shipping}`);
  order.recipient.value = [
    address.fullName,
    address.street,
    `${address.postcode} ${address.city}`,
    address.country,
  ].join("\n");
  order.total.value = `€${subtotal + shipping}`;
}

onSubmit("add", ({ tea, tins }) => {
  const cart = readCart();
  write(localStorage, "cart", { ...cart, [tea]: (cart[tea] ?? 0) + Number(tins) });
});
onSubmit("address", (address) => write(sessionStorage, "address", address));
onSubmit("order", ({ total }) => {
  write(localStorage, "orders", [...(read(localStorage, "orders") ?? []), { items: readCart(), total }]);
  write(localStorage, "cart", {});
});

if (byId("address")) {
  for (const [name, value] of Object.entries(read(sessionStorage, "address") ?? {}))
    byId("address")[name].value = value;
}
const orders = read(localStorage, "orders");
if (byId("receipt") && orders) {
  byId("receipt").textContent = `Order ${1000 + orders.length} is placed. You pay ${orders.at(-1).total} on delivery.`;
}

draw();
// The cart may have changed in another tab, or before the Back button was pressed.
addEventListener("storage", ({ key }) => key === "kettle:cart" && draw());
addEventListener("pageshow", ({ persisted }) => persisted && draw());
