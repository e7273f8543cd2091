/**
 * Tries a write to IndexedDB, in a database of its own. The kit tells of its storage's faults only in the console.
 * @returns {Promise<string | undefined>} Why it failed.
 */
export const storageFault = () =>
  new Promise((resolve, reject) => {
    const opening = indexedDB.open('streamgauge-site-trial', 1);
    opening.addEventListener('upgradeneeded', () => opening.result.createObjectStore('trial', { autoIncrement: true }));
    opening.addEventListener('error', () => reject(opening.error));
    opening.addEventListener('success', () => resolve(opening.result));
  })
    .then(tryWrite)
    .catch((error) => error?.message || error?.name || 'unknown error');

/** @type {(database: IDBDatabase) => Promise<undefined>} */
const tryWrite = (database) =>
  new Promise((resolve, reject) => {
    const transaction = database.transaction('trial', 'readwrite');
    transaction.addEventListener('complete', () => resolve(undefined));
    transaction.addEventListener('abort', () => reject(transaction.error));
    transaction.objectStore('trial').clear();
    // About the size of a record.
    transaction.objectStore('trial').add('x'.repeat(8000));
  }).finally(() => database.close());
