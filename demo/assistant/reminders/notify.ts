import { formatTime } from "../strings.ts";

/** Safari on a phone has notifications only in an app that is on the home screen. */
export const notificationPermission = (): NotificationPermission => globalThis.Notification?.permission ?? "denied";

/** Shows a notification of the system, if the user allows those. */
export async function notify({ id, text, due }: { id: string; text: string; due: string }): Promise<void> {
  if (notificationPermission() !== "granted") return;
  const options = { body: formatTime(due), tag: `${id} ${due}`, icon: "icon.png", requireInteraction: true };
  const registration = await navigator.serviceWorker?.getRegistration();
  // On a phone, only a service worker may show one.
  if (registration?.active) await registration.showNotification(text, options);
  else new Notification(text, options);
}
