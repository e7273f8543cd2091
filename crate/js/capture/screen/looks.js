// Chooses the texts to look at in a frame: those that changed, and those that the reader has not yet been able to see.
import { lookAt } from './sight.js';

/**
 * @typedef {import('./tree.js').Copy} Copy
 * @typedef {import('streamgauge-capture').Look} Look
 */

/** A fade or an animation shows text with no mutation, so hidden text is looked at in every frame for this long. */
const PATIENCE_MS = 2000;
/** Of more texts than this, only the oldest and the newest are looked at. They hold an answer's beginning and its end. */
const MOST_LOOKS = 64;
const MOST_UNSEEN = 20_000;
/** While frames follow each other this closely, what is known of the ancestors' styles is kept, but never for long. */
const [STREAMING_GAP_MS, EFFECTS_KEPT_MS] = [100, 500];
/** Only an answer's first fade is timed from its animation. */
const FADES_APART_MS = 500;

/** @type {(look?: Look) => boolean} */
const isReadable = (look) => look?.sight === 'visible' && look.upTo === undefined && look.place !== 'covered';
/** @type {(look?: Look) => boolean} */
const isSeen = (look) => isReadable(look) && look?.place === 'inView';
/** @type {(a?: Look, b?: Look) => boolean} */
const isSame = (a, b) =>
  a?.sight === b?.sight && a?.place === b?.place && a?.upTo === b?.upTo && a?.fadesIn === b?.fadesIn;

export function createLooks() {
  /** @type {Map<Copy, number>} The texts that have not been seen, each with the time until which every frame looks at it. */
  const unseen = new Map();
  /** @type {import('./sight.js').Effects} */
  let effects = new Map();
  let [effectsMadeAt, seenAt, fadedAt, awaitedUntil] = [-Infinity, -Infinity, -Infinity, -Infinity];

  /**
   * @param {Copy[]} texts
   * @param {number} now
   * @param {[number, Look][]} looks Takes the looks that have changed.
   */
  function lookAtAll(texts, now, looks) {
    const renew = () => effectsMadeAt !== now && ([effects, effectsMadeAt] = [new Map(), now]);
    const isStreaming = now - seenAt < STREAMING_GAP_MS;
    if (!isStreaming || now - effectsMadeAt > EFFECTS_KEPT_MS) renew();
    let mayFade = now - fadedAt > FADES_APART_MS;
    let hasRevealed = false;

    /** @type {(copy: Copy, look: Look) => void} */
    function note(copy, look) {
      const isNews = !isSame(look, copy.look);
      if (isNews) looks.push([copy.id, look]);
      if (copy.look && !isReadable(copy.look) && isReadable(look)) hasRevealed = true;
      if (copy.look?.sight === 'faint' && look.sight === 'visible') fadedAt = now;
      copy.look = look;
      if (isSeen(look)) return void (unseen.delete(copy), (seenAt = now));
      const until = isReadable(look) ? 0 : isNews ? now + PATIENCE_MS : (unseen.get(copy) ?? 0);
      if (unseen.size < MOST_UNSEEN || unseen.has(copy)) unseen.set(copy, until);
      awaitedUntil = Math.max(awaitedUntil, until);
    }

    /** @type {(copy: Copy, index: number) => void} */
    function look(copy, index) {
      const cover = copy.look?.place === 'covered' || (!isStreaming && index < 4);
      const wanted = { place: copy.look?.place !== 'inView', cover, fade: mayFade };
      let found = lookAt(copy.node, effects, wanted);
      // What was kept from earlier frames may confirm that a text is visible, but not that it is hidden.
      if (!isSeen(found) && renew()) found = lookAt(copy.node, effects, wanted);
      mayFade &&= found.fadesIn === undefined;
      note(copy, found);
    }

    const half = MOST_LOOKS / 2;
    const skipped = texts.splice(half, Math.max(0, texts.length - MOST_LOOKS));
    texts.forEach(look);
    if (skipped.length) {
      const [before, after] = [texts[half - 1].look, texts[half].look];
      const shared = isReadable(before) && isReadable(after) ? after : undefined;
      for (const copy of skipped) note(copy, shared ?? copy.look ?? { sight: 'faint' });
    }
    return hasRevealed;
  }

  return {
    /** Some text may still appear with no mutation. */
    isAwaiting: (/** @type {number} */ now) => now < awaitedUntil,
    hasUnseen: () => unseen.size > 0,
    /** Nothing has come into sight in the frame of this moment, though something was to. */
    foundNothing: (/** @type {number} */ now) => seenAt !== now && unseen.size > 0,
    /**
     * @param {Copy[]} changed
     * @param {boolean} mayHaveMoved The page has scrolled or changed its styles, so any unseen text may have appeared.
     * @param {number} now
     */
    take(changed, mayHaveMoved, now) {
      /** @type {[number, Look][]} */
      const looks = [];
      const due = new Set(changed.filter((copy) => /\S/.test(copy.text ?? '')));
      for (const copy of due) if (!isSeen(copy.look) && unseen.has(copy)) unseen.set(copy, now + PATIENCE_MS);
      /** @type {Copy[][]} */
      const [awaited, stale] = [[], []];
      if (mayHaveMoved || now < awaitedUntil) {
        for (const [copy, until] of unseen) {
          if (!copy.parent || !copy.node.isConnected) unseen.delete(copy);
          else if (!due.has(copy)) (mayHaveMoved || now < until ? awaited : stale).push(copy);
        }
        awaitedUntil = -Infinity;
      }
      if (lookAtAll([...awaited, ...due], now, looks)) lookAtAll(stale, now, looks);
      return looks;
    },
  };
}
