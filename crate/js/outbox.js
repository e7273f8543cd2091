import { outsideApp } from './zone.js';

/**
 * @typedef {import('streamgauge-recorder').Input} Input
 * @typedef {(input: Input, at: number) => void} Receiver
 * @typedef {ReturnType<typeof createOutbox>} Outbox
 */

/** What may wait for an engine that is still loading. */
const BACKLOG_BYTES = 8e6;
const INPUT_BYTES = 500;

/** @type {(input: any) => Uint8Array | undefined} */
export const bytesOf = (input) => input.on?.[1].bytes;

/** @type {(input: any, bytes: Uint8Array) => Input} */
export const withBytes = (input, bytes) => ({ on: [input.on[0], { bytes }] });

/**
 * The one way from the hooks to the recorder.
 * @param {() => void} onOverflow
 */
export function createOutbox(onOverflow) {
  /** @type {[Input, number][]} */
  const backlog = [];
  let backlogBytes = 0;
  /** @type {Receiver | undefined} */
  let deliver;
  let isOpen = true;

  /** @type {Receiver} */
  function hold(input, at) {
    const bytes = bytesOf(input);
    // A chunk is copied, because handing it to the app detaches its buffer.
    backlog.push([bytes ? withBytes(input, bytes.slice()) : input, at]);
    backlogBytes += bytes?.length ?? INPUT_BYTES;
    if (backlogBytes > BACKLOG_BYTES) {
      // Half a story would make false records.
      backlog.length = 0;
      onOverflow();
    }
  }

  return {
    /** @type {(input: Input, at?: number) => void} */
    post(input, at = performance.now()) {
      if (isOpen) outsideApp(() => (deliver ?? hold)(input, at));
    },
    /** @param {Receiver} receiver */
    connect(receiver) {
      // What is posted meanwhile joins the backlog, so the order holds.
      for (const [input, at] of backlog) receiver(input, at);
      backlog.length = 0;
      deliver = receiver;
    },
    close: () => void (isOpen = false),
    isOpen: () => isOpen,
    isConnected: () => Boolean(deliver),
  };
}
