/** A service worker that shows Kingdom's notifications, and opens the page when one is tapped. */

addEventListener("push", (event) => {
  const { title, body, type, game, tournament } = event.data.json();
  let url = type === "friend.requested" ? "/#/friends" : "/#/";
  if (tournament) url = `/#/tournaments/${tournament}`;
  if (game) url = `/#/games/${game}`;
  // Notifications with the same tag replace each other, and do so in silence without `renotify`.
  const options = { body, tag: url, renotify: true, data: url };
  event.waitUntil(registration.showNotification(title, options));
});

addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(clients.openWindow(event.notification.data));
});
