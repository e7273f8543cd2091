// Records a CPU profile with Chrome's profiler, saves it for DevTools, and gives its call tree in the app's own names.
import { writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { shown } from '../driver/address.js';
import { loadMap, originalOf } from './sources.js';

const SAMPLING_MICROSECONDS = 500;

/**
 * @param {import('../driver/chat.js').Chat} chat
 * @param {import('./meter.js').Meter} meter
 */
export async function startProfile(chat, { devtools, read }) {
  await devtools.send('Profiler.enable');
  await devtools.send('Profiler.setSamplingInterval', { interval: SAMPLING_MICROSECONDS });
  await devtools.send('Profiler.start');
  const before = await read();

  /** @param {string} path */
  return async function stop(path) {
    const [after, { profile }] = await Promise.all([read(), devtools.send('Profiler.stop')]);
    writeFileSync(path, JSON.stringify(profile));

    const used = new Set(profile.nodes.map(({ callFrame }) => callFrame.scriptId));
    /** @type {Map<string, ReturnType<typeof loadMap>>} */
    const maps = new Map();
    // The debugger lists every script as it is enabled, with the map that a comment or a header names.
    devtools.on('Debugger.scriptParsed', ({ scriptId, url, sourceMapURL }) => {
      if (used.has(scriptId) && sourceMapURL) maps.set(scriptId, loadMap(chat.page.request, url, sourceMapURL));
    });
    await devtools.send('Debugger.enable');
    await devtools.send('Debugger.disable');

    const ms = new Map();
    // A sample stands for the time until the next one.
    for (const [index, id] of (profile.samples ?? []).entries()) {
      ms.set(id, (ms.get(id) ?? 0) + Math.max(0, profile.timeDeltas?.[index + 1] ?? 0) / 1000);
    }
    const parents = new Map(profile.nodes.flatMap(({ children = [] }, index) => children.map((id) => [id, index])));
    const nodes = profile.nodes.map(async ({ id, callFrame }) => {
      const { url, scriptId, functionName } = callFrame;
      const node = { parent: parents.get(id), ms: ms.get(id) };
      if (!url || url.startsWith('wasm:'))
        return { ...node, name: functionName, is_injected: !url && scriptId !== '0' };
      const map = await maps.get(scriptId);
      const original = map && originalOf(callFrame, map);
      if (original) return { ...node, ...original, is_mapped: true };
      return {
        ...node,
        name: functionName || '(anonymous)',
        file: scriptName(url),
        line: Math.max(0, callFrame.lineNumber) + 1,
      };
    });
    return {
      saved_as: basename(path),
      nodes: await Promise.all(nodes),
      cpu_ms: after.cpu_ms - before.cpu_ms,
      layout_ms: after.layout_ms - before.layout_ms,
    };
  };
}

/** @param {string} url A script's file name is public. The address of a page with an inline script may not be. */
const scriptName = (url) => (/^[^?#]*\.[cm]?[jt]sx?($|[?#])|@\d/.test(url) ? url.replace(/[?#].*/, '') : shown(url));
