import { outsideApp } from './zone.js';

/**
 * @typedef {(call: () => any, args: any[], receiver?: any) => any} Hook `call` runs the original, unchanged.
 *
 * @typedef {object} Patcher Makes every change to the page, so that all can be taken back.
 * @property {<T extends Function>(original: T, hook: Hook) => T} intercept
 * @property {(owner: any, name: string, hook: Hook) => void} patch
 * @property {(target: EventTarget, type: string, listener: (event: any) => unknown) => void} listen
 * @property {<A extends any[]>(callback: (...args: A) => unknown) => (...args: A) => void} guard
 *   Makes a callback that runs outside the app's zone, never throws, and does nothing after `undo`.
 * @property {() => Patcher} child A patcher that is undone by itself.
 * @property {(undo: () => unknown) => void} onUndo
 * @property {() => void} undo
 */

/**
 * @param {(cause: unknown) => void} fail Is given whatever a guarded callback throws.
 * @returns {Patcher}
 */
export function createPatcher(fail) {
  let isOn = true;
  /** @type {(() => void)[]} */
  const undos = [];

  /** @type {<T extends Function>(original: T, hook: Hook) => T} A Proxy keeps the name, length, statics and prototype. */
  function intercept(original, hook) {
    /** @type {Hook} */
    const run = (call, args, receiver) => (isOn ? hook(call, args, receiver) : call());
    return new Proxy(original, {
      apply: (_, receiver, args) => run(() => Reflect.apply(original, receiver, args), args, receiver),
      construct: (_, args, target) => run(() => Reflect.construct(original, args, target), args),
    });
  }

  /** @type {(owner: any, name: string, hook: Hook) => void} */
  function patch(owner, name, hook) {
    if (!isOn) return;
    const original = owner[name];
    const isOwn = Object.hasOwn(owner, name);
    // An inherited method is looked up on each call, so that a later patch further up is not hidden.
    const inherited = new Proxy(original, {
      apply: (_, ...call) => Reflect.apply(Object.getPrototypeOf(owner)[name], ...call),
    });
    const patched = intercept(isOwn ? original : inherited, hook);
    /** @param {unknown} value */
    const set = (value) => {
      // Unlike an assignment, this does not throw on a page that has frozen its globals.
      Reflect.set(owner, name, value);
      if (original.prototype) Reflect.set(original.prototype, 'constructor', value);
    };
    set(patched);
    undos.push(() => {
      // Beneath someone else's wrapper the hook stays, and only passes calls on.
      if (owner[name] !== patched) return;
      if (isOwn) set(original);
      else Reflect.deleteProperty(owner, name);
    });
  }

  /** @type {Patcher['onUndo']} */
  const onUndo = (undo) => void (isOn ? undos.push(undo) : undo());

  /** @type {Patcher['guard']} */
  const guard =
    (callback) =>
    (...args) => {
      try {
        if (isOn) outsideApp(() => callback(...args));
      } catch (cause) {
        fail(cause);
      }
    };

  /** @type {Patcher['listen']} */
  function listen(target, type, listener) {
    if (!isOn) return;
    const guarded = guard(listener);
    outsideApp(() => target.addEventListener(type, guarded, { capture: true, passive: true }));
    onUndo(() => target.removeEventListener(type, guarded, true));
  }

  function undo() {
    isOn = false;
    while (undos.length) undos.pop()?.();
  }

  return { intercept, patch, listen, guard, child: () => createPatcher(fail), onUndo, undo };
}
