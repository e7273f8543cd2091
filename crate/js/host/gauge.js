// The object that `install` returns. It starts the capture at once, and the engine at the first sign of a chat.
import { startCapture } from '../capture/index.js';
import { beginAnswer, startTask, trackStream } from '../capture/network/handed-over.js';
import { createOutbox } from '../capture/outbox.js';
import { RUNNING } from '../capture/screen/nodes.js';
import { createChannel } from './channel.js';
import { createLog } from './log.js';
import { dropBadOptions } from './options.js';
import { createPatcher } from './patcher.js';
import { createProgress } from './progress.js';
import { createReplies } from './replies.js';
import { measureStages } from './user-timing.js';
import { createWarnings } from './warnings.js';
import { outsideApp } from './zone.js';

/**
 * @param {import('./channel.js').LoadEngine} load
 * @param {import('streamgauge').Options} [given]
 * @returns {import('streamgauge').Gauge}
 */
export function installGauge(load, given) {
  const page = /** @type {any} */ (globalThis);
  if (page[RUNNING]) return page[RUNNING];

  const options = { ...given };
  const warnings = createWarnings();
  if (page.document) dropBadOptions(options, warnings);
  const isSampled = Math.random() < (options.sampleRate ?? 1);
  const patcher = createPatcher(fail);
  const outbox = createOutbox((batch) => channel.send(batch));
  const channel = createChannel({
    load,
    options,
    warnings,
    fail,
    onReply: (reply, position) => replies.take(reply, position),
    onRecords: (reply) => replies.takeRecords(reply),
  });
  const log = createLog(page.document ? options : {}, warnings, channel.toCsv);
  const progress = createProgress(outbox, channel, warnings);
  if (options.userTiming) log.subscribe(measureStages);
  let isStopped = false;

  function stopCapturing() {
    outbox.close();
    patcher.undo();
  }

  function stop() {
    isStopped = true;
    stopCapturing();
    channel.close();
    log.close();
    replies.close();
  }

  /** @param {unknown} cause */
  function fail(cause) {
    if (!isStopped) warnings.warn('the engine failed, so measuring stopped:', cause);
    stop();
  }

  /** @param {'pageHide' | 'uninstall'} input */
  function leave(input) {
    outbox.post(input);
    outsideApp(() => channel.atOnce(outbox.flush));
    capture.taps.forgetAll();
  }

  if (!page.document || !isSampled) stopCapturing();
  const context = { options, outbox, patcher, warnings, loadEngine: channel.open };
  const capture = startCapture(context);
  const replies = createReplies({ ...context, ...capture, log, progress });
  patcher.listen(page, 'pagehide', () => {
    leave('pageHide');
    log.leave();
  });

  /** A page that sampling leaves out needs the engine only to export a stored log as CSV. */
  async function start() {
    if (!page.document) return false;
    const running = isSampled && channel.open();
    await log.loaded;
    const isWanted = isSampled || log.records().length > 0;
    return (!isWanted || (await (running || channel.open()))) && !isStopped;
  }
  /** @type {Promise<boolean> | undefined} */
  let ready;

  /** @type {import('streamgauge').Gauge} */
  const gauge = {
    get ready() {
      return (ready ??= outsideApp(start));
    },
    onRecord: log.subscribe,
    onProgress: progress.subscribe,
    records: log.records,
    export: log.export,
    clear: log.clear,
    wrap: capture.wrap,
    begin: (about) => beginAnswer(capture.taps, warnings, about),
    track: (stream, about) => trackStream(capture.taps, stream, about),
    task: (labels) => startTask(context, labels),
    idle: () => (channel.wasOpened() ? replies.idle() : Promise.resolve()),
    async capture() {
      if (!options.keepCapture) throw new Error('streamgauge keeps no capture. Install it with `keepCapture: true`.');
      channel.open();
      channel.ask.capture = true;
      return new Blob([await replies.capture()], { type: 'application/jsonl' });
    },
    uninstall() {
      leave('uninstall');
      channel.afterRun(stop);
      stopCapturing();
      if (page[RUNNING] === gauge) delete page[RUNNING];
    },
  };

  if (page.document) page[RUNNING] = gauge;
  else stop();
  if (options.persist || options.debug) void gauge.ready;
  return gauge;
}
