/** @typedef {[wanted: string, accepts: (value: any) => boolean]} Rule */

/** @type {(type: string) => Rule} */
const ofType = (type) => [`a ${type}`, (value) => typeof value === type];

/** @type {Rule} */
const URL_TESTS = [
  'a string, a RegExp, a function or a list of them',
  (value) => [value].flat().every((test) => ['string', 'function'].includes(typeof test) || test?.exec),
];

/** @param {string} text */
function isSelector(text) {
  try {
    return !new DocumentFragment().querySelector(text);
  } catch {
    return false;
  }
}

/** @type {Record<keyof import('streamgauge').Options, Rule>} */
const RULES = {
  match: URL_TESTS,
  ignore: URL_TESTS,
  describe: ofType('function'),
  decoder: ofType('function'),
  answerRoot: ['a selector or a function', (value) => ['string', 'function'].includes(typeof value)],
  fromScreen: ofType('boolean'),
  composer: ['a selector', (value) => typeof value === 'string' && isSelector(value)],
  tokenizer: ['an object with `name` and `count`', (value) => typeof value.count === 'function'],
  labels: ['an object', (value) => typeof value === 'object'],
  keepText: ofType('boolean'),
  keepCapture: ofType('boolean'),
  userTiming: ofType('boolean'),
  worker: ofType('boolean'),
  salt: ofType('string'),
  page: ['a string or a function', (value) => ['string', 'function'].includes(typeof value)],
  keep: ofType('function'),
  maxRecords: ['a number from 0', (value) => typeof value === 'number' && value >= 0],
  persist: ofType('boolean'),
  sampleRate: ['a number from 0 to 1', (value) => typeof value === 'number' && value >= 0 && value <= 1],
  timeline: ofType('boolean'),
  debug: ofType('boolean'),
};

/**
 * Names each option that is unknown or of the wrong kind, and takes it out of the gauge's copy.
 * @param {Record<string, any>} options
 * @param {import('./warnings.js').Warnings} warnings
 */
export function dropBadOptions(options, { warn }) {
  for (const [name, value] of Object.entries(options)) {
    const [wanted, accepts] = RULES[/** @type {keyof RULES} */ (name)] ?? [];
    if (value === undefined || value === null || accepts?.(value)) continue;
    // The value is not shown, since it may be the salt.
    if (wanted) warn(`the option \`${name}\` is ignored. It must be`, wanted);
    else warn(`there is no option \`${name}\`. The options are`, Object.keys(RULES).join(', '));
    // The sound tests of a list still hold, so that what the app meant to ignore is not measured.
    if (name === 'match' || name === 'ignore') options[name] = [value].flat().filter((test) => accepts?.(test));
    else delete options[name];
  }
}
