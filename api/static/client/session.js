/**
 * Who is calling. `identify` gives `{token}`, or `{app}` for the public. If it is told which token
 * was refused, it looks for another.
 */

const MARGIN_MS = 60 * 1000;
const NOBODY = {};

/** A player's session. Tabs may share its storage, so it is read before each use and each write. */
export class Session {
  #connection;
  #store;
  #app;
  #name;
  #turn = Promise.resolve();
  #renewal = null;
  #wasSignedIn = false;

  constructor(connection, store, app) {
    this.#connection = connection;
    this.#store = store;
    this.#app = app;
    this.#name = `guest.${app}`;
  }

  async getPlayer() {
    return (await this.#read())?.player ?? null;
  }

  /** Whoever is signed in stays so, since a guest who was replaced would be lost for good. */
  signUp(guest) {
    return this.#takeTurn(async () => {
      if (await this.#read()) return this.getPlayer();
      const session = await this.#open("/guests", { app: this.#app, ...guest });
      // A tab can get the lock before it sees what the last holder stored. Its guest is then spare.
      if (await this.#read()) await this.#connection.ask("DELETE", "/me", { identity: session });
      else await this.#keep(session);
      return this.getPlayer();
    });
  }

  signIn(proof) {
    const body = proof.refresh_token ? proof : { app: this.#app, ...proof };
    return this.#takeTurn(async () => {
      await this.#keep(await this.#open("/sessions", body));
      return this.getPlayer();
    });
  }

  /** A lasting change to an account needs a token that is only minutes old. */
  async refresh() {
    await this.identify((await this.#read())?.token);
    return this.#read();
  }

  /** Has the server end the session by a DELETE of `path`, and then forgets it. */
  async end(path) {
    const seen = await this.#read();
    try {
      await this.#connection.ask("DELETE", path);
    } catch (error) {
      // If the first answer was lost, the repeat finds that the session has ended.
      if (error.status !== 401 || !seen || (await this.#read())) throw error;
    }
    if ((await this.#read())?.refresh_token === seen?.refresh_token) await this.#keep(null);
    this.#wasSignedIn = false;
  }

  async identify(refused) {
    let session = await this.#read();
    const isGood = Date.parse(session?.expires_at) > this.#connection.now + MARGIN_MS;
    if (session && (session.token === refused || !isGood)) {
      this.#renewal ??= this.#takeTurn(this.#renew.bind(this, session)).finally(() => {
        this.#renewal = null;
      });
      await this.#renewal;
      session = await this.#read();
    }
    if (session) return { token: session.token };
    // A player whose session has ended must get a 401, and not be shown what the public sees.
    return this.#wasSignedIn ? NOBODY : { app: this.#app };
  }

  async #renew({ token, refresh_token }) {
    const isCurrent = async () => (await this.#read())?.token === token;
    if (!(await isCurrent())) return;
    // The requests that wait for this do the retrying.
    const fresh = await this.#open("/sessions", { refresh_token }, 0).catch((error) => {
      // Only the server's own word makes a device forget its player.
      if (["unauthenticated", "token_expired", "invalid_request"].includes(error.code)) return null;
      throw error;
    });
    if (await isCurrent()) await this.#keep(fresh);
  }

  #open(path, body, retries) {
    return this.#connection.ask("POST", path, { body, retries, identity: NOBODY });
  }

  /** Only secure pages have locks between tabs. Elsewhere, reading before writing has to do. */
  #takeTurn(work) {
    const locks = globalThis.navigator?.locks;
    const run = () => locks?.request(`kingdom.${this.#name}`, work) ?? work();
    return (this.#turn = this.#turn.then(run, run));
  }

  async #read() {
    const session = await this.#store.read(this.#name);
    this.#wasSignedIn ||= Boolean(session);
    return session;
  }

  #keep(session) {
    return this.#store.write(this.#name, session);
  }
}

/** A token or key from the user, or their function that gets one. */
export class GivenToken {
  #find;
  #found = null;

  constructor(token) {
    this.#find = async () => (typeof token === "function" ? await token() : token)?.trim();
  }

  async identify(refused) {
    const found = this.#found;
    const token = await found?.catch(() => null);
    // Requests that are refused together share one new token.
    if ((!token || token === refused) && this.#found === found) this.#found = this.#find();
    return { token: await this.#found };
  }
}
