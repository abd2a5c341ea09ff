import { render } from "preact";
import { App } from "./app.tsx";
import { install } from "./install.ts";
import { Models } from "./models/models.ts";
import { Reminders } from "./reminders/reminders.ts";
import { Collection } from "./saved/collection.ts";
import { isChinese, locale, strings } from "./strings.ts";

document.documentElement.lang = locale;
document.title = strings.title;
if (isChinese) document.querySelector("link[rel=manifest]")?.setAttribute("href", "manifest.zh.webmanifest");

install();

const models = new Models();
const { agent } = models;
const todos = new Collection(agent, "todos");
const collections = [todos, new Collection(agent, "notes"), new Collection(agent, "memory")] as const;
const reminders = new Reminders(agent, todos);

// Or someone who has a model would first see the welcome.
await Promise.all([models.local.checked, models.embedder.checked]);
render(<App models={models} collections={collections} reminders={reminders} />, document.body);
