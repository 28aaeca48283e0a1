/** What outlasts a reload. A browser may refuse storage, and then the page plays on without. */

export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(`kingdom.${name}`));
  } catch {
    return null;
  }
}

export function remember(name, value) {
  try {
    localStorage.setItem(`kingdom.${name}`, JSON.stringify(value));
  } catch {
    // The value lasts until the next reload, in the hands of whoever set it.
  }
}
