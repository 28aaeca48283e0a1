// The server writes api.d.ts from its OpenAPI document when it packs this package.
import type { ActionInput, FeedEvent, Game, GuestInput, LogEntry, Player } from "./api.js";
import type { LegalAction, Operations, ProblemDetails, Record } from "./api.js";
import type { Session, SessionInput } from "./api.js";

export * from "./api.js";

/** Such as `localStorage`, or React Native's `AsyncStorage`. */
export interface KingdomStorage {
  getItem(key: string): string | null | undefined | Promise<string | null | undefined>;
  setItem(key: string, value: string): unknown;
  removeItem(key: string): unknown;
}

export interface KingdomOptions {
  /** The server's address, such as `https://play.example.com`. */
  url: string | URL;
  /** The app's public id, for signing up, signing in, and reading with no credential. */
  app?: string;
  /** A token or key to use in place of a session. A function is called again after a 401. */
  token?: string | (() => string | Promise<string>);
  /** Where the session and the waiting moves outlast a restart. By default, they don't. */
  storage?: KingdomStorage;
  fetch?: (url: string, init: any) => Promise<any>;
  /** Sent with every request, such as `X-Player`. */
  headers?: { [name: string]: string };
  /** The language of the rules' texts and of hints. */
  language?: string;
  /** How often a request is sent again after a passing failure. By default, 8 times. */
  retries?: number;
  /** Told `true` while an answer is overdue, and `false` once any has come. */
  onTrouble?: (isTroubled: boolean) => void;
}

export interface RequestOptions {
  signal?: AbortSignal;
  headers?: { [name: string]: string };
  /** The idempotency key. By default, each POST gets a new one. */
  key?: string;
  retries?: number;
}

export class Kingdom {
  constructor(options: KingdomOptions);
  language: string | undefined;
  /** The server's time in milliseconds, for counting down to a deadline. */
  readonly now: number;
  /** The player of the stored session, as of its last refresh. It sends no request. */
  getPlayer(): Promise<Player | null>;
  /** Signs a guest up. If a player is signed in already, it gives that player. */
  signUp(guest: Omit<GuestInput, "app">): Promise<Player>;
  /** Signs in with an `id_token` or a `refresh_token`, which replaces the stored session. */
  signIn(proof: Omit<SessionInput, "app">): Promise<Player>;
  /** Gets a new token now, and gives the session. It is null if nobody is signed in. */
  refresh(): Promise<Session | null>;
  signOut(): Promise<void>;
  deleteAccount(): Promise<void>;
  /** `input` is the query of a GET or a DELETE, and the body of any other request. */
  request<M extends keyof Operations, P extends string>(
    method: M,
    path: Known<P, Find<M, P>, keyof Operations[M]>,
    ...rest: Arguments<Find<M, P>>
  ): Promise<Answer<Find<M, P>>>;
  /** Every row of a list, across its pages. */
  list<P extends string>(
    path: Known<P, Row<Find<"GET", P>>, ListPath>,
    ...rest: Arguments<Find<"GET", P>>
  ): AsyncGenerator<Row<Find<"GET", P>>, void>;
  /** Each line of `GET /records`. A broken download goes on after its last whole line. */
  records(options?: {
    finished_after?: string | Date;
    signal?: AbortSignal;
  }): AsyncGenerator<RecordWithOccasion, void>;
  /** The caller's events, from `after` or from now on, until `signal` is aborted. */
  events(options?: {
    after?: string;
    signal?: AbortSignal;
    onConnection?: (isConnected: boolean) => void;
    /** Events have been lost, so read your games afresh. */
    onGap?: () => void;
  }): AsyncGenerator<FeedEvent, void>;
  /** Follows a game until it has ended, is closed, or `signal` is aborted. */
  game(id: string, options?: { signal?: AbortSignal; onChange?: () => void }): LiveGame;
}

export type RecordWithOccasion = Record & { finished_at: string } & Pick<
    Game,
    "scenario" | "stars" | "ladder" | "season" | "challenge" | "tournament" | "round"
  >;

/** An action may take its `type`, `tile` and `from` from an option in `legal`. */
export type Playable = Pick<LegalAction, "type"> &
  Partial<Pick<LegalAction, "tile" | "from">> &
  Pick<ActionInput, "to">;

/** Iterating gives the game now, and after each change. A slow reader gets the newest. */
export interface LiveGame extends AsyncIterable<Game> {
  /** The game with the pending actions shown as done. It is null until `ready`. */
  readonly game: Game | null;
  /** The game as the server last gave it. */
  readonly confirmed: Game | null;
  readonly pending: readonly Playable[];
  /** The log from its first entry, as far as it has arrived. */
  readonly log: readonly LogEntry[];
  readonly isConnected: boolean;
  readonly ready: Promise<Game>;
  /** Resolves when following has ended, and rejects with a failure that waiting won't cure. */
  readonly done: Promise<void>;
  /** Resolves with the server's answer. If an action is refused, those after it are dropped. */
  play(...actions: Playable[]): Promise<Game>;
  /** Shows a game that another request gave, unless it is older than the one on the screen. */
  accept(game: Game): void;
  /** Stops following. Pending actions are still sent. */
  close(): void;
}

export class Problem extends Error {
  /** The API's code, or `unreachable` if no answer came. */
  code: ProblemDetails["code"] | "unreachable";
  /** It is 0 if no answer came. */
  status: number;
  params: { [name: string]: unknown };
  errors: NonNullable<ProblemDetails["errors"]>;
  requestId: string | null;
  /** The seconds that the server asks you to wait, or 0. */
  retryAfter: number;
  /** Whether the very same request may succeed later. */
  readonly isPassing: boolean;
}

/** Whether a path fits a route, segment by segment. A segment such as `{game_id}` fits any. */
type Fits<P, Route> = P extends `${infer Head}/${infer Rest}`
  ? Route extends `${infer RouteHead}/${infer RouteRest}`
    ? Fits<Head, RouteHead> extends true
      ? Fits<Rest, RouteRest>
      : false
    : false
  : Route extends `${string}/${string}`
    ? false
    : Route extends `{${string}}`
      ? true
      : P extends Route
        ? true
        : false;

type Find<M extends keyof Operations, P> = {
  [Route in keyof Operations[M]]: Fits<P, Route> extends true ? Operations[M][Route] : never;
}[keyof Operations[M]];

/** For a path that leads to nothing, the compiler's message lists the routes. */
type Known<P, Found, Routes> = [Found] extends [never] ? Routes : P;
type Answer<Operation> = Operation extends { answer: infer Body } ? Body : never;
type Row<Operation> = Operation extends { answer: { results: (infer Each)[] } } ? Each : never;
type ListPath = keyof {
  [
    Route in keyof Operations["GET"] as [Row<Operations["GET"][Route]>] extends [never]
      ? never
      : Route
  ]: true;
};
type Arguments<Operation> = [Operation] extends [{ input: infer Input }]
  ? {} extends Input
    ? [input?: Input | null, options?: RequestOptions]
    : [input: Input, options?: RequestOptions]
  : never;

// Without this line, the helpers above would be exported too.
export {};
