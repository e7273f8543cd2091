const BESIDE = /** @type {HTMLScriptElement} */ (document.currentScript).src;

/** @type {Map<string, Promise<unknown>>} */
const loads = new Map();

/**
 * Runs a script that lies beside this one, once. After a failure the next call tries again.
 * @param {string} name
 */
export function loadScript(name) {
  const load =
    loads.get(name) ??
    new Promise((resolve, reject) => {
      const script = Object.assign(document.createElement('script'), { src: new URL(name, BESIDE).href });
      script.addEventListener('load', resolve);
      script.addEventListener('error', () => {
        loads.delete(name);
        reject(new Error(`${script.src} could not be fetched.`));
      });
      document.head.append(script);
    });
  loads.set(name, load);
  return load;
}
