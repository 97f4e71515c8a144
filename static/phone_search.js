// Searches what the phone keeps as the server searches its own: by words in any order, whatever their accents or case.

/** @param {string} text */
export const fold = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f'\u2019]/g, "").toLowerCase();

/**
 * An exact code or barcode comes first, then what begins with the first word.
 * @template {{ search: string, sku?: string, barcode?: string }} T
 * @param {T[]} items in order of name
 * @param {string} text
 */
export function search(items, text) {
  const typed = text.trim().toUpperCase();
  // Some scanners put a zero before a 12-digit barcode.
  const words = fold(text).split(/[\s-]+/).filter(Boolean).map((word) => word.replace(/^0(?=\d{12}$)/, ""));
  if (words.length === 0) return items;
  const ranks = /** @type {T[][]} */ ([[], [], [], []]);
  for (const item of items) {
    if (!words.every((word) => item.search.includes(word))) continue;
    const exact = [item.sku?.toUpperCase(), item.barcode, `0${item.barcode}`].includes(typed);
    ranks[[exact, item.search.startsWith(words[0]), item.search.includes(` ${words[0]}`), true].indexOf(true)].push(item);
  }
  return ranks.flat();
}
