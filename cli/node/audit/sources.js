// Finds a profiled function in the app's source, through the source map of its script.
import { FlattenMap, LEAST_UPPER_BOUND, originalPositionFor, sourceContentFor } from '@jridgewell/trace-mapping';

/**
 * @typedef {import('@jridgewell/trace-mapping').TraceMap} TraceMap
 * @typedef {{ functionName: string, lineNumber: number, columnNumber: number }} CallFrame Counted from 0.
 */

const MAP_WITHIN_MS = 20_000;

/**
 * A profile points at a function's parameters, and a map has no name there. So the name is read from the source
 * before them, as in `function Message`, `const Message = memo(`, `render: async ` or a method's `render`.
 */
const NAME_BEFORE = [
  /function\s*\*?\s*([\w$]+)\s*(?:<[^()]*>)?\s*$/,
  /([\w$]+)\s*(?::[^=]+)?=\s*(?:[\w$.]+(?:<[^()]*>)?\(\s*)*(?:async\s*)?(?:function\s*\*?\s*)?$/,
  /([\w$]+)\s*:\s*(?:async\s*)?(?:function\s*)?$/,
  /^\s*(?:(?:async|static|get|set|public|private)\s+)*(?!async\b|function\b|return\b)([\w$]+)$/,
];

/**
 * Undefined if the script has no map that can be read. A map on another origin than its script's is not requested.
 * @type {(request: import('playwright-core').APIRequestContext, scriptUrl: string, mapUrl: string) => Promise<TraceMap | undefined>}
 */
export async function loadMap(request, scriptUrl, mapUrl) {
  try {
    if (mapUrl.startsWith('data:')) return FlattenMap(await (await fetch(mapUrl)).text());
    const url = new URL(mapUrl, scriptUrl);
    if (url.origin !== new URL(scriptUrl).origin) return undefined;
    return FlattenMap(await (await request.get(url.href, { timeout: MAP_WITHIN_MS, maxRedirects: 0 })).text());
  } catch {
    // Many apps name a map that they do not serve.
    return undefined;
  }
}

/** @type {(frame: CallFrame, map: TraceMap) => { name: string, file: string, line: number } | undefined} */
export function originalOf({ functionName, lineNumber, columnNumber }, map) {
  if (lineNumber < 0 || columnNumber < 0) return undefined;
  const generated = { line: lineNumber + 1, column: columnNumber };
  const nearest = originalPositionFor(map, generated);
  const original = nearest.source ? nearest : originalPositionFor(map, { ...generated, bias: LEAST_UPPER_BOUND });
  if (!original.source) return undefined;
  const { source, line, column } = original;
  const before = upToParameters(linesOf(map, source)[line - 1] ?? '', column);
  const [, callee] = /([\w$]+)\(\s*(?:async\s*)?(?:function\s*)?$/.exec(before) ?? [];
  const name =
    NAME_BEFORE.map((pattern) => pattern.exec(before)?.[1]).find(Boolean) ?? (callee && `callback of ${callee}`);
  const file = source.replace(/^[\w-]+:\/\/[^/]*\/|\?.*/g, '').replace(/^(\.*\/)+/, '');
  return { name: name || (functionName && original.name) || '(anonymous)', file, line };
}

/** @type {(line: string, column: number) => string} At most 200 characters, since a line may be a minified library. */
function upToParameters(line, column) {
  const [before, after] = [line.slice(Math.max(0, column - 100), column), line.slice(column, column + 100)];
  // The nearest mapping may be that of the function's start, of its name, or of its first parameter.
  const [start] = /^(?:async\s+)?(?:function\s*\*?\s*)?[\w$]*(?=\s*[(<])|^[\w$]+(?=\s*=>)/.exec(after) ?? [];
  if (start === undefined) return before.replace(/\($/, '');
  return /^[\w$]+\s*=>/.test(after) ? before : before + start;
}

/** @type {WeakMap<TraceMap, Map<string, string[]>>} */
const sourceLines = new WeakMap();

/** @type {(map: TraceMap, source: string) => string[]} */
function linesOf(map, source) {
  const known = sourceLines.get(map) ?? new Map();
  if (!known.has(source)) known.set(source, sourceContentFor(map, source)?.split('\n') ?? []);
  sourceLines.set(map, known);
  return known.get(source);
}
