// Carries out what the engine's replies ask for.
import { counter } from './app-code.js';
import { outsideApp } from './zone.js';

/** A record made on leaving is made again by the Worker, if the page comes back from the back/forward cache. */
const IDS_KEPT = 1000;

/**
 * @param {import('../capture/index.js').Context & ReturnType<typeof import('../capture/index.js').startCapture> & {
 *   log: ReturnType<typeof import('./log.js').createLog>,
 *   progress: ReturnType<typeof import('./progress.js').createProgress>,
 * }} parts
 */
export function createReplies({ options, outbox, warnings, attention, taps, log, progress }) {
  /** @type {string[]} */
  let published = [];
  /** @type {{ position: number, resolve: () => void }[]} */
  let awaitingIdle = [];
  /** @type {{ resolve: (capture: string) => void, reject: (error: Error) => void }[]} */
  const awaitingCapture = [];
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;

  /** @type {Record<string, (value: any) => void>} */
  const performers = {
    record(record) {
      if (published.includes(record.id)) return;
      published = [...published.slice(1 - IDS_KEPT), record.id];
      progress.end(record.id);
      log.add(JSON.stringify(record));
    },
    progress: progress.tell,
    mute: taps.mute,
    forget: taps.forget,
    count: counter(options, outbox, warnings),
    warn: ([message, cause]) => warnings.warn(message, cause),
    explain: (line) => console.info('%s', `streamgauge: ${line}`),
    trace: (json) => console.debug('streamgauge: trace', json),
    capture: (text) => awaitingCapture.splice(0).forEach(({ resolve }) => resolve(text)),
  };

  function close() {
    clearTimeout(timer);
    awaitingIdle.splice(0).forEach(({ resolve }) => resolve());
    awaitingCapture.splice(0).forEach(({ reject }) => reject(new Error('streamgauge is not measuring this page.')));
  }

  const flush = () => (outbox.isOpen() ? outsideApp(outbox.flush) : close());

  return {
    close,
    /** @type {(reply: import('streamgauge-capture').Reply, position: number) => void} */
    take({ outputs, wants, wake, isIdle }, position) {
      if (outbox.isOpen()) {
        attention.follow(wants, position);
        clearTimeout(timer);
        if (wake !== undefined) timer = setTimeout(flush, Math.ceil(wake - performance.now()));
      }
      for (const output of outputs) for (const [kind, value] of Object.entries(output)) performers[kind](value);
      if (!isIdle) return;
      for (const waiter of awaitingIdle) if (waiter.position < position) waiter.resolve();
      awaitingIdle = awaitingIdle.filter((waiter) => waiter.position >= position);
    },
    /** @param {import('streamgauge-capture').Reply} reply */
    takeRecords: ({ outputs }) => outputs.forEach((output) => 'record' in output && performers.record(output.record)),
    /** @returns {Promise<void>} */
    idle: () => new Promise((resolve) => (awaitingIdle.push({ position: outbox.position(), resolve }), flush())),
    /** @returns {Promise<string>} */
    capture: () => new Promise((resolve, reject) => (awaitingCapture.push({ resolve, reject }), flush())),
  };
}
