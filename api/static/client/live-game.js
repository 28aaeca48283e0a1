/**
 * One game, kept up to date. The log tells that something happened and the game tells how things
 * stand, so a client needs no rules of its own.
 */

import { follow } from "./following.js";
import { forecast } from "./forecast.js";
import { Problem } from "./problem.js";
import { Limit, sleep } from "./waiting.js";

const ENDS = ["finished", "aborted"];

export class LiveGame {
  game = null;
  confirmed = null;
  log = [];
  isConnected = true;
  #connection;
  #path;
  #findOutbox;
  #outbox = null;
  #onChange;
  #limit;
  #failure = null;
  #reading = null;
  /** Whether the server's game may differ from ours, although the log does not say so. */
  #isDoubtful = false;
  /** The version that the body of a `for await` is looking at. */
  #held = null;
  #wakers = [];

  constructor(connection, path, findOutbox, { signal, onChange } = {}) {
    this.#connection = connection;
    this.#path = path;
    this.#findOutbox = findOutbox;
    this.#onChange = onChange;
    this.#limit = new Limit(signal);
    this.ready = this.#load();
    this.done = this.#run();
    // The user may wait for either of the two, or iterate, and is told of a failure there.
    this.done.catch(() => {});
  }

  get pending() {
    return this.#outbox?.actions ?? [];
  }

  async *[Symbol.asyncIterator]() {
    let [last, isDone] = [null, false];
    const finish = () => {
      isDone = true;
      this.#wake();
    };
    this.done.then(finish, finish);
    try {
      while (!this.#failure && (!isDone || this.game !== last)) {
        if (this.game === last) {
          await new Promise((resolve) => this.#wakers.push(resolve));
        } else {
          this.#held = this.confirmed.version;
          yield (last = this.game);
          this.#held = null;
        }
      }
      await this.done;
    } finally {
      this.#held = null;
      this.close();
    }
  }

  async play(...actions) {
    if (!this.confirmed) await this.ready;
    if (actions.length === 0) return this.confirmed;
    this.#watchOutbox(this.confirmed.my_seat);
    return this.#outbox.add(actions, this.#held ?? this.confirmed.version);
  }

  accept(game) {
    this.#held = null;
    this.#showIfNewer(game);
  }

  close() {
    this.#limit.end();
  }

  async #load() {
    let game = await this.#read();
    if (await this.#findOutbox(game.my_seat).settle()) game = await this.#read();
    this.#watchOutbox(game.my_seat);
    this.#show(game);
    return game;
  }

  async #run() {
    try {
      await this.ready;
      await this.#followLog();
      while (this.#isBehind || this.pending.length > 0) {
        await (this.#reading ?? this.#outbox.settle());
        if (this.#limit.signal.aborted) break;
      }
    } catch (error) {
      if (!this.#limit.signal.aborted) this.#failure = error;
    }
    this.close();
    this.#outbox?.listeners.delete(this.#hear);
    if (this.#failure) throw this.#failure;
  }

  async #followLog() {
    const source = {
      stream: `${this.#path}/stream`,
      list: `${this.#path}/log`,
      // The last entry comes again, which shows whether the server still has the log that we have.
      findAfter: () => Math.max(this.log.length - 1, 0),
    };
    const options = { signal: this.#limit.signal, onConnection: this.#noteConnection };
    while (true) {
      try {
        for await (const page of follow(this.#connection, source, options)) {
          this.#extendLog(page);
          if (ENDS.includes(this.log.at(-1)?.type)) return;
        }
      } catch (error) {
        if (error.code !== "history_changed") throw error;
        [this.log, this.#isDoubtful] = [[], true];
        this.#catchUp();
      }
    }
  }

  #extendLog({ results, next }) {
    const { log, confirmed } = this;
    const isLost = results.length === 0 && log.length > 0;
    if (isLost || results.some(({ version, at }) => at !== (log[version - 1]?.at ?? at))) {
      throw new Problem({ status: 409, code: "history_changed" });
    }
    const fresh = results.filter(({ version }) => version > log.length);
    log.push(...fresh);
    // The server may also have lost moves of which we had the answer, but not yet the entry.
    this.#isDoubtful ||= next === null && confirmed.version > log.length;
    if (fresh.some(({ version }) => version === confirmed.version)) this.#tell();
    this.#catchUp();
  }

  #noteConnection = (isConnected) => {
    this.isConnected = isConnected;
    this.#tell();
  };

  /** A player who joins the game gets a seat, and with it another outbox. */
  #watchOutbox(seat) {
    this.#outbox?.listeners.delete(this.#hear);
    this.#outbox = this.#findOutbox(seat);
    this.#outbox.listeners.add(this.#hear);
  }

  #hear = ({ game, error }) => {
    if (error) this.#held = null;
    else if (game && this.#held !== null) this.#held = game.version;
    this.#isDoubtful ||= error?.status === 409;
    this.#show(game ?? this.confirmed);
    this.#catchUp();
  };

  get #isBehind() {
    const isOld = this.#isDoubtful || this.confirmed.version < this.log.length;
    return isOld && this.pending.length === 0;
  }

  /** One read is under way at a time, and it serves all the entries that arrived before it. */
  #catchUp() {
    if (this.#reading || !this.#isBehind || this.#limit.signal.aborted) return;
    this.#reading = this.#refresh()
      .catch((error) => {
        if (!this.#limit.signal.aborted) this.#failure = error;
        this.close();
      })
      .then(() => {
        this.#reading = null;
        this.#catchUp();
      });
  }

  async #refresh() {
    const [before, known] = [this.confirmed, this.log.length];
    this.#isDoubtful = false;
    const game = await this.#read(Infinity);
    // Another answer may have overtaken this one. If none has, even a lower version is the truth.
    if (this.confirmed === before && this.pending.length === 0) this.#show(game);
    else this.#showIfNewer(game);
    // The stream is about to find that the log has changed. Until then, reading again is no use.
    if (game.version < known) await sleep(1, this.#limit.signal);
  }

  #read(retries) {
    return this.#connection.ask("GET", this.#path, { retries, signal: this.#limit.signal });
  }

  /** While actions are pending, their answers bring the game. */
  #showIfNewer(game) {
    if (game.version >= this.confirmed.version && this.pending.length === 0) this.#show(game);
  }

  #show(confirmed) {
    const game = forecast(confirmed, this.pending);
    this.confirmed = confirmed;
    if (JSON.stringify(game) !== JSON.stringify(this.game)) this.game = game;
    this.#tell();
  }

  /** The user's function runs by itself, so that its errors can't disturb a move. */
  #tell() {
    if (this.#onChange) queueMicrotask(this.#onChange);
    this.#wake();
  }

  #wake() {
    for (const wake of this.#wakers.splice(0)) wake();
  }
}
