// It is compiled and never run. The compiler fails if a line that expects an error has none.
import { type Game, type Hint, Kingdom, type LogEntry, type Status } from "kingdom-client";

const kingdom = new Kingdom({ url: "", storage: localStorage, fetch });
declare const id: string;

const hint: Hint = await kingdom.request("GET", `/games/${id}/hint`);
const picture: string = await kingdom.request("GET", `/games/${id}/board.svg`);
const nothing: null = await kingdom.request("DELETE", "/me/friends/bob");
const resigned: Game = await kingdom.request("POST", `/games/${id}/resign`, null, { key: "1" });
const newStatus: Status = "one that a later server adds";
for await (const entry of kingdom.list(`/games/${id}/log`)) entry satisfies LogEntry;
for await (const { ladder, log } of kingdom.records()) console.log(ladder?.trim(), log.length);

// @ts-expect-error There is no such route.
await kingdom.request("GET", "/gmes");
// @ts-expect-error An id does not span segments.
await kingdom.request("GET", `/games/${id}/nothing`);
// @ts-expect-error The route has no such method.
await kingdom.request("PUT", "/games", {});
// @ts-expect-error The body is missing.
await kingdom.request("POST", `/games/${id}/actions`);
// @ts-expect-error A request's enum is closed.
await kingdom.request("POST", `/games/${id}/actions`, { actions: [{ type: "endturn" }] });
// @ts-expect-error There is no such parameter.
await kingdom.request("GET", "/games", { statuss: ["active"] });
// @ts-expect-error There is no such field.
(await kingdom.request("GET", `/games/${id}`)).sets;
// @ts-expect-error It is not a list.
kingdom.list("/me");
