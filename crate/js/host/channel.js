// Carries batches to the engine and its replies back. The engine runs in a Worker where it can, and otherwise here.
import { readerMaker } from './app-code.js';
import { settingsOf } from './settings.js';
import { outsideApp } from './zone.js';

/**
 * @typedef {import('../capture/outbox.js').Batch & { json: string }} Message
 * @typedef {import('streamgauge-capture').Reply} Reply
 * @typedef {ReturnType<typeof createChannel>} Channel
 *
 * @typedef {object} Engine What `browser/engine.rs` exports.
 * @property {(settings: string, makeReader?: Function) => (json: string, bytes: Uint8Array) => string} start
 * @property {(jsonl: string) => string} toCsv
 *
 * @typedef {(mayUseWorker: boolean) => Promise<Loaded> | Loaded} LoadEngine
 * @typedef {{ inline: () => Engine, worker?: Worker }} Loaded A Worker takes the settings, and then answers each message.
 */

/** What may wait for an engine that is still loading, or for a Worker that has fallen behind. */
const [BACKLOG_BYTES, WORKER_BACKLOG_BYTES] = [8e6, 2 ** 27];
/** Clicks alone are no reason to load the engine, until there are this many bytes of them. */
const UNPROMPTED_BYTES = 1e6;
/** What is kept for `atOnce`. It is about 15,000 tokens of a usual stream, and takes a fraction of a second to go through. */
const REPLAY_BYTES = 4e6;

/** @type {(messages: Message[]) => number} */
const sizeOf = (messages) => messages.reduce((size, { json, bytes }) => size + json.length + bytes.length, 0);

/**
 * @param {object} parts
 * @param {LoadEngine} parts.load
 * @param {import('streamgauge').Options} parts.options
 * @param {import('./warnings.js').Warnings} parts.warnings
 * @param {(reply: Reply, position: number) => void} parts.onReply
 * @param {(reply: Reply) => void} parts.onRecords For a reply of which only the records count.
 * @param {(cause: unknown) => void} parts.fail
 */
export function createChannel({ load, options, warnings, onReply, onRecords, fail }) {
  /** What the next reply should hold beside the records. */
  const ask = { progress: false, capture: false };
  /** @type {Message[]} They have had no reply yet. */
  const waiting = [];
  /**
   * What the Worker remembered when it last had nothing open, and the messages that it has answered since.
   * @type {{ memory?: unknown, messages: Message[] } | undefined}
   */
  let sinceRest = { messages: [] };
  /** @type {Loaded | undefined} */
  let loaded;
  /** @type {Promise<boolean> | undefined} */
  let opened;
  /** @type {ReturnType<Engine['start']> | undefined} */
  let step;
  /** @type {(() => void)[] | undefined} Set while the engine runs on this thread, and may call the app's `decoder`. */
  let afterRun;
  let [isClosed, settings, unloadedBytes] = [false, '', 0];

  /** @type {(run: () => void) => void} No fault of the engine's reaches the app. */
  function fenced(run) {
    try {
      if (!isClosed) run();
    } catch (cause) {
      fail(cause);
    }
  }

  /** @type {(limit: number) => void} Runs this thread's engine on waiting messages. */
  function runInline(limit) {
    for (let message; limit-- > 0 && step && !afterRun && !isClosed && (message = waiting.shift());) {
      const deferred = (afterRun = /** @type {(() => void)[]} */ ([]));
      const reply = step(message.json, message.bytes);
      afterRun = undefined;
      onReply(JSON.parse(reply), message.position);
      if (deferred.length) runInline(Infinity);
      deferred.forEach((run) => run());
    }
  }

  /** A backlog is worked off one batch to a task. */
  function runSlice() {
    fenced(() => runInline(1));
    if (waiting.length && !isClosed) setTimeout(runSlice);
  }

  /** @param {MessageEvent} event */
  function onWorkerMessage({ data }) {
    if (data.error) return fail(data.error);
    const [message, reply] = [/** @type {Message} */ (waiting.shift()), JSON.parse(data)];
    if (reply.memory) sinceRest = { memory: reply.memory, messages: [] };
    else sinceRest?.messages.push(message);
    if (sinceRest && sizeOf(sinceRest.messages) > REPLAY_BYTES) sinceRest = undefined;
    onReply(reply, message.position);
  }

  /** @type {(worker: Worker, message: Message) => void} */
  const post = (worker, { json, bytes }) => worker.postMessage([json, bytes]);

  async function start() {
    try {
      settings = settingsOf(options, warnings);
      // A decoder is the app's own function, which no Worker can call.
      loaded = await load(options.worker !== false && !options.decoder);
      outsideApp(connect);
      return true;
    } catch (cause) {
      fail(cause);
      return false;
    }
  }

  function connect() {
    const { worker, inline } = /** @type {Loaded} */ (loaded);
    if (isClosed) return worker?.terminate();
    if (!worker) {
      step = inline().start(settings, readerMaker(options, warnings));
      return runSlice();
    }
    worker.addEventListener('message', (event) => fenced(() => onWorkerMessage(event)));
    worker.postMessage(settings);
    for (const message of waiting) post(worker, message);
  }

  const open = () => (opened ??= isClosed ? Promise.resolve(false) : outsideApp(start));

  /** A page that is going away cannot wait for its Worker, so an engine on this thread goes through what is open. */
  function replay() {
    if (!loaded || !sinceRest) return;
    const messages = [...sinceRest.messages, ...waiting];
    if (!messages.some(({ json }) => /"(on|request|submit|task)":/.test(json))) return;
    const again = loaded.inline().start(JSON.stringify({ ...JSON.parse(settings), memory: sinceRest.memory }));
    for (const { json, bytes } of messages) {
      onRecords(JSON.parse(again(json, bytes)));
    }
  }

  return {
    ask,
    open,
    wasOpened: () => Boolean(opened),
    /** @param {import('../capture/outbox.js').Batch} batch */
    send(batch) {
      const message = { ...batch, events: '', json: `{"ask":${JSON.stringify(ask)},"events":${batch.events}}` };
      ask.capture = false;
      waiting.push(message);
      if (loaded?.worker) post(loaded.worker, message);
      else fenced(() => runInline(1));
      if (loaded) return void (sizeOf(waiting) > WORKER_BACKLOG_BYTES && fail('it could not keep up with the page'));
      unloadedBytes += sizeOf([message]);
      // Half a story would make false records.
      if (unloadedBytes > BACKLOG_BYTES) fail('8 MB arrived before it had loaded');
      else if (unloadedBytes > UNPROMPTED_BYTES) open();
    },
    /** @param {() => void} flush Sends the last batch, whose records are then made before this returns. */
    atOnce(flush) {
      flush();
      fenced(() => (loaded?.worker ? replay() : runInline(Infinity)));
    },
    /** @param {() => void} run The engine is never entered twice, so from inside a `decoder` this waits. */
    afterRun: (run) => (afterRun ? afterRun.push(run) : run()),
    toCsv: (/** @type {string} */ jsonl) => loaded?.inline().toCsv(jsonl) ?? '',
    close() {
      isClosed = true;
      loaded?.worker?.terminate();
      [waiting.length, sinceRest] = [0, undefined];
    },
  };
}
