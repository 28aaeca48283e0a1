/** What outlasts a reload. A browser may refuse storage, and then it lasts until the next. */

const isInstalled = navigator.standalone || matchMedia("(display-mode: standalone)").matches;

/** WebKit erases what a page stores after seven days without a visit, unless it is installed. */
export const IS_FORGETFUL = navigator.vendor.startsWith("Apple") && !isInstalled;

const unstored = new Map();

/** It is like `localStorage`, but never fails. */
export const storage = {
  getItem(key) {
    try {
      return unstored.has(key) ? unstored.get(key) : localStorage.getItem(key);
    } catch {
      return null;
    }
  },
  setItem: (key, text) => change(key, text, () => localStorage.setItem(key, text)),
  removeItem: (key) => change(key, null, () => localStorage.removeItem(key)),
};

function change(key, text, write) {
  try {
    write();
    unstored.delete(key);
  } catch {
    unstored.set(key, text);
  }
}

export function recall(name) {
  try {
    return JSON.parse(storage.getItem(`kingdom.${name}`));
  } catch {
    return null;
  }
}

export function remember(name, value) {
  storage.setItem(`kingdom.${name}`, JSON.stringify(value));
}
