/** The errors of the API, which are RFC 9457 problems with a stable `code`. */

export class Problem extends Error {
  name = "Problem";

  /** `status` is 0 if no answer came. `retryAfter` is in seconds. */
  constructor({ status, code, detail, params, errors, request_id, retryAfter = 0, cause }) {
    super(detail, { cause });
    Object.assign(this, { status, code, retryAfter, requestId: request_id ?? null });
    Object.assign(this, { params: params ?? {}, errors: errors ?? [] });
  }

  static unreachable(cause) {
    const detail = "The server did not answer.";
    return new Problem({ status: 0, code: "unreachable", detail, cause });
  }

  static of(response, text) {
    return new Problem({
      code: response.status >= 500 ? "unavailable" : "unknown",
      detail: `The answer has the status ${response.status}, and does not say why.`,
      ...parseJson(text),
      status: response.status,
      retryAfter: Number(response.headers.get("Retry-After")) || 0,
    });
  }

  /** Whether the very same request may succeed later. */
  get isPassing() {
    return [0, 408, 429].includes(this.status) || this.status >= 500;
  }
}

export function failToReach(cause) {
  throw Problem.unreachable(cause);
}

/** Null for what is not JSON, such as a proxy's error page or a damaged value in a storage. */
export function parseJson(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
