// The log in IndexedDB, for `persist`. Each record is one JSON line under a rising key, so tabs never
// overwrite each other, and a record keeps its own `schema`.
import { park, parkedKeys, takeParked } from './parked.js';
import { outsideApp } from './zone.js';

const DATABASE = 'streamgauge';
const RECORDS = 'records';
/** `ready` waits no longer than this for a store that neither opens nor fails. */
const OPEN_WITHIN_MS = 5000;

/** @typedef {(records: IDBObjectStore) => void} Change */

/**
 * @param {number} maxRecords
 * @param {import('./warnings.js').Warnings} warnings
 */
export function openStore(maxRecords, { warn }) {
  /** @type {IDBDatabase | undefined} */
  let database;
  /** @type {Change[] | undefined} Made while the store is opening. */
  let waiting = [];
  /** @type {Set<string>} The lines that are being written. */
  const unconfirmed = new Set();
  /** @type {(lines: string[]) => void} */
  let resolveStored = () => {};
  /** @type {Promise<string[]>} The lines that were there, or none if they cannot be had. */
  const stored = new Promise((resolve) => (resolveStored = resolve));
  const deadline = setTimeout(() => fail('it did not open'), OPEN_WITHIN_MS);
  stored.then(() => clearTimeout(deadline));

  /** @param {unknown} cause An open store stays open: a full one may have room again later. */
  function fail(cause) {
    warn('the log could not be kept in IndexedDB, so it is in memory only:', cause);
    waiting = undefined;
    unconfirmed.clear();
    resolveStored([]);
  }

  /** @param {any} event */
  function onFailure(event) {
    // Firefox reports an error that nobody cancels to the page's own handler.
    event.preventDefault();
    fail(event.target.error);
  }

  function close() {
    database?.close();
    database = waiting = undefined;
    resolveStored([]);
  }

  /** @type {(change: Change, mode?: IDBTransactionMode) => void} */
  function apply(change, mode = 'readwrite') {
    if (!database) return void waiting?.push(change);
    try {
      const transaction = database.transaction(RECORDS, mode);
      change(transaction.objectStore(RECORDS));
      // At once, so that it gets through while the page closes.
      transaction.commit();
    } catch (cause) {
      fail(cause);
    }
  }

  /** @param {IDBDatabase} opened */
  function onOpened(opened) {
    if (!waiting) return opened.close();
    database = opened;
    opened.addEventListener('abort', onFailure);
    // Holding on would block a newer release in another tab, or the user's deleting of site data.
    opened.addEventListener('versionchange', () => {
      close();
      fail('another tab replaced it');
    });
    // Listed before the reading begins, which then waits for any write of theirs that is still under way.
    const keys = parkedKeys();
    apply((records) => {
      const request = records.getAll();
      request.addEventListener('success', () => {
        const lines = request.result.filter((line) => typeof line === 'string');
        const lost = takeParked(keys).filter((line) => !lines.includes(line));
        lost.forEach(add);
        resolveStored([...lines, ...lost]);
      });
    }, 'readonly');
    for (const change of waiting?.splice(0) ?? []) apply(change);
  }

  try {
    const request = indexedDB.open(DATABASE, 1);
    request.addEventListener('upgradeneeded', () => request.result.createObjectStore(RECORDS, { autoIncrement: true }));
    request.addEventListener('success', () => onOpened(request.result));
    request.addEventListener('error', onFailure);
  } catch (cause) {
    fail(cause);
  }

  /** @param {string} line */
  function add(line) {
    if (database || waiting) unconfirmed.add(line);
    apply((records) => {
      const request = records.add(line);
      records.transaction.addEventListener('complete', () => unconfirmed.delete(line));
      request.addEventListener('success', () => {
        const lastOld = Number(request.result) - maxRecords;
        if (lastOld > 0) apply((later) => later.delete(IDBKeyRange.upperBound(lastOld)));
      });
    });
  }

  function clear() {
    unconfirmed.clear();
    takeParked(parkedKeys());
    outsideApp(() => apply((records) => records.clear()));
  }

  return { stored, add, close, clear, leave: () => unconfirmed.forEach(park) };
}
