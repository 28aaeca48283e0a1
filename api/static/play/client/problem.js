/** The errors of the API, which are RFC 9457 problems with a stable `code`. */

export class Problem extends Error {
  /** `status` is 0 if no answer came. `retryAfter` is in seconds. */
  constructor({ status, code, detail, params = {}, retryAfter = 0 }) {
    super(detail);
    Object.assign(this, { status, code, params, retryAfter });
  }

  static unreachable() {
    return new Problem({ status: 0, code: "unreachable", detail: "The server did not answer." });
  }

  static async read(response) {
    // A proxy's error page is not JSON, so the status may be all there is to go by.
    const body = await response.json().catch(() => null);
    return new Problem({
      code: response.status >= 500 ? "unavailable" : "unknown",
      ...body,
      status: response.status,
      retryAfter: Number(response.headers.get("Retry-After")) || 0,
    });
  }

  /** Whether the very same request may succeed later. */
  get isPassing() {
    return [0, 408, 429].includes(this.status) || this.status >= 500;
  }
}
