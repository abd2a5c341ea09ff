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

// Waits so that someone who has a model does not see the welcome, but not for a new runtime to download.
const checked = Promise.all([models.local.checked, models.embedder.checked]);
await Promise.race([checked, new Promise((resolve) => setTimeout(resolve, 2000))]);
render(<App models={models} collections={collections} reminders={reminders} />, document.body);
