/** @typedef {import('./index.js').Hop} Hop */

/** @param {import('./hop.js').Judgement} judgement */
const bufferOf = ({ findings }) => findings.find(({ where, kind }) => where === 'path' && kind !== 'idle-timeout');

/**
 * Wraps to 100 columns, under a label. Each item of a list begins a line.
 * @type {(label: string, text: string) => string[]}
 */
const paragraph = (label, text) =>
  (text.match(/\S.{0,85}(?=\s|$)|\S+/g) ?? []).map((line, index) => `  ${(index ? '' : label).padEnd(12)}${line}`);

/** @param {Hop} hop */
function summary(hop) {
  const buffer = bufferOf(hop);
  if (hop.error) return 'not tested';
  const start = `first token at ${Math.round(hop.first_token_ms ?? 0)} ms`;
  return buffer ? `buffered: ${buffer.kind}, ${start}` : `${hop.delivery}, ${start}`;
}

/** @type {(hop: Hop, optedOutAt?: string) => string[]} */
function explanation({ without_compression: again, ...hop }, optedOutAt) {
  const stillHeld = again && bufferOf(again);
  const [buffer, cure] = [bufferOf(hop), stillHeld ?? bufferOf(hop)];
  if (!buffer || !cure) return [];
  const compression = stillHeld
    ? `Not the cause, or not the only one: without it the stream is still held (${stillHeld.kind}).`
    : again?.delivery === 'smooth'
      ? 'It is the cause: without it the stream flows.'
      : again && `The request without it could not be judged${again.error ? `: ${again.error}` : ''}.`;
  const cures = new Set([cure.advice, ...(stillHeld?.kind === buffer.kind ? [] : [buffer.advice])]);
  const header =
    optedOutAt && [...cures].some((advice) => advice.includes('X-Accel-Buffering'))
      ? `${optedOutAt} already sends \`X-Accel-Buffering: no\`, so use the setting instead. ` +
        'The first nginx removes that header, and `proxy_ignore_headers` can disable it.'
      : '';
  return [
    ...paragraph('Evidence', buffer.evidence),
    ...paragraph('Compression', compression ?? ''),
    ...[...cures].flatMap((advice, index) => paragraph(index ? 'Then' : 'Fix', advice)),
    ...paragraph('Note', header),
  ];
}

/** @type {(hops: Hop[], optedOutAt?: string) => string[]} */
function conclusion(hops, optedOutAt) {
  const index = hops.findIndex(({ delivery }) => delivery === 'buffered');
  if (index < 0) {
    if (hops.every(({ delivery }) => delivery === 'smooth')) return ['The stream flows at every address.'];
    const tooShort = hops.some(({ delivery, error }) => delivery === 'unknown' && !error);
    return [
      hops.some(({ delivery }) => delivery === 'smooth')
        ? 'No buffer was found, but not every address could be judged.'
        : 'No address could be judged.',
      ...(hops.some(({ error }) => /HTTP [45]/.test(error ?? ''))
        ? [
            "The request must be one that your backend accepts. Copy your app's own from DevTools, and give it with --curl.",
          ]
        : []),
      ...(tooShort ? ['An answer was too short or too quick. Ask for a longer one, or use streamgauge origin.'] : []),
    ];
  }
  const flowed = hops.slice(0, index).findLast(({ delivery }) => delivery === 'smooth');
  const where = flowed ? `It still flows at ${flowed.url}` : 'The cause is there, or in something before it';
  return [
    `The stream is first held at ${hops[index].url}`,
    where,
    '',
    ...explanation(hops[index], optedOutAt),
    ...(index + 1 < hops.length ? ['', 'This buffer hides any after it. Fix it, then run again.'] : []),
  ];
}

/** @param {Hop[]} hops */
function idleTimeout(hops) {
  for (const { url, findings } of hops) {
    const idle = findings.find(({ kind }) => kind === 'idle-timeout');
    if (idle)
      return [
        '',
        `The stream is first cut at ${url}`,
        '',
        ...paragraph('Evidence', idle.evidence),
        ...paragraph('Fix', idle.advice),
      ];
  }
  return [];
}

/**
 * The lines of the report.
 * @param {Hop[]} hops
 * @param {string} [optedOutAt] An address that already asks nginx not to buffer.
 */
export function describe(hops, optedOutAt) {
  const width = Math.max(...hops.map(({ url }) => url.length));
  const rows = hops.map((hop, index) => `${index + 1}. ${hop.url.padEnd(width)}  ${summary(hop)}`);
  return [...rows, '', ...conclusion(hops, optedOutAt), ...idleTimeout(hops)];
}
