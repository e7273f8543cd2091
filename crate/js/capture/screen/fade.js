// The compositor plays an opacity animation by itself, so text can appear while the main thread is too busy for a
// frame. The animation's own timing then says when.

/** Text in a fade counts from here on. */
export const MIN_OPACITY = 0.5;
/** Halvings that find the moment to a thousandth of the fade. */
const BISECTIONS = 10;

/** @type {(element: Element) => number | undefined} Milliseconds until a running two-step fade makes the element readable. */
export function readableIn(element) {
  for (const animation of element.getAnimations()) {
    const effect = /** @type {KeyframeEffect} */ (animation.effect);
    const [keyframes, timing] = [effect.getKeyframes(), effect.getComputedTiming()];
    if (keyframes.length !== 2 || animation.playState !== 'running') continue;
    const [from, to] = keyframes.map(({ opacity }) => Number(opacity));
    const share = (MIN_OPACITY - from) / (to - from);
    const [now, end] = [Number(timing.localTime), Number(timing.endTime)];
    if (!(share > 0 && share <= 1 && Number.isFinite(end))) continue;

    // CSS animations ease each keyframe, while transitions and scripts ease the whole.
    if (keyframes[0].easing !== 'linear') timing.easing = keyframes[0].easing;
    // A copy with no target and no timeline can be wound forward without touching the page.
    const copy = new KeyframeEffect(null, null, timing);
    const player = new Animation(copy, null);
    let [early, late] = [now, end];
    for (let step = 0; step < BISECTIONS; step++) {
      const middle = (player.currentTime = (early + late) / 2);
      if (Number(copy.getComputedTiming().progress) >= share) late = middle;
      else early = middle;
    }
    return late - now;
  }
}
