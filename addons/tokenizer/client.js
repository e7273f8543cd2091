/** @typedef {(method: 'count' | 'split', text: string) => Promise<any>} Call */

/** @param {unknown} cause */
const failure = (cause) => new Error(`The o200k_base tokenizer failed: ${cause}`, { cause });

/** @type {{ createScriptURL(url: string): string } | undefined} */
let policy;

/** Under Trusted Types a Worker takes no plain string. A page may allow only one policy of a name. */
function trusted(/** @type {string} */ url) {
  policy ??= /** @type {any} */ (globalThis).trustedTypes?.createPolicy('streamgauge', { createScriptURL: String });
  return policy?.createScriptURL(url) ?? url;
}

/**
 * @param {string} source
 * @param {() => void} onFailure
 * @returns {Call}
 */
function startWorker(source, onFailure) {
  const url = URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
  /** @type {{ resolve(result: unknown): void, reject(error: Error): void }[]} */
  const waiting = [];
  /** @type {Worker | undefined} */
  let worker;

  /** @param {unknown} cause */
  function fail(cause) {
    URL.revokeObjectURL(url);
    worker?.terminate();
    onFailure();
    for (const { reject } of waiting.splice(0)) reject(failure(cause));
  }

  function open() {
    const opened = new Worker(trusted(url), { name: 'streamgauge-o200k' });
    opened.addEventListener('message', ({ data }) => {
      URL.revokeObjectURL(url);
      // After a trap the module's state cannot be trusted.
      if ('error' in data) fail(data.error);
      else waiting.shift()?.resolve(data.result);
    });
    opened.addEventListener('error', (event) => {
      // Otherwise the page's own error handlers hear of it.
      event.preventDefault();
      fail(event.message || "its Worker did not start. A Content-Security-Policy needs 'worker-src blob:'");
    });
    return opened;
  }

  return (method, text) =>
    new Promise((resolve, reject) => {
      waiting.push({ resolve, reject });
      try {
        (worker ??= open()).postMessage({ method, text }, []);
      } catch (error) {
        fail(error);
      }
    });
}

/**
 * All of its tokenizers share one Worker. After a failure, the next call starts afresh.
 * @param {() => Promise<string>} loadSource
 * @returns {typeof import('streamgauge/tokenizer').o200k}
 */
export function defineO200k(loadSource) {
  /** @type {Call | undefined} */
  let running;

  /** @type {Call} */
  async function call(method, text) {
    if (typeof text !== 'string') throw new TypeError(`${method}() takes a string, not ${typeof text}`);
    const source = await loadSource().catch((error) => Promise.reject(failure(error)));
    running ??= startWorker(source, () => (running = undefined));
    return running(method, text);
  }

  return () => ({ name: 'o200k_base', count: (text) => call('count', text), split: (text) => call('split', text) });
}
