// The kit's CPU in each frame, from a Chromium trace.

/** Marks each callback of the kit's in the trace. The page's own layout is done before them. */
export function meter() {
  const raw = {
    frame: requestAnimationFrame.bind(window),
    timer: setTimeout.bind(window),
    task: scheduler.postTask.bind(scheduler),
  };
  const timed = (callback) => (argument) => {
    console.timeStamp('enter');
    const result = callback(argument);
    console.timeStamp('leave');
    return result;
  };
  window.cost = { raw, timed };
  window.setTimeout = (callback, delay) => raw.timer(timed(callback), delay);
  window.requestAnimationFrame = (callback) =>
    raw.frame(() => document.body.getBoundingClientRect() && timed(callback)());
  scheduler.postTask = (callback, options) => raw.task(timed(callback), options);
  window.MutationObserver = class extends MutationObserver {
    constructor(callback) {
      super(timed(callback));
    }
  };
}

/** Each frame's cost and the longest call, by the thread's own clock, which other processes do not move. */
export function costsIn(trace, lastFrames) {
  const marks = JSON.parse(trace).traceEvents.filter((event) => event.name === 'TimeStamp');
  const frames = [];
  let [entered, spent, longest, longestInFrames] = [0, 0, 0, 0];
  for (const { args, tts } of marks.sort((a, b) => a.ts - b.ts)) {
    const ms = tts / 1000;
    if (args.data.message === 'enter') entered = ms;
    else if (args.data.message === 'leave') [spent, longest] = [spent + ms - entered, Math.max(longest, ms - entered)];
    else {
      frames.push(spent);
      [spent, longestInFrames] = [0, longest];
    }
  }
  return { costs: frames.slice(-lastFrames), longest: longestInFrames };
}
