// The checks of an audit. Each runs in a tab of its own, and asks the simulated model for what it needs.
import { pressStop, scrollUp, type } from './reader.js';

/**
 * @typedef {import('./visit.js').Visit} Visit
 * @typedef {object} Check
 * @property {string} name
 * @property {string} title It follows "With" in a sentence.
 * @property {'workload' | 'history' | 'typing' | 'scrolling' | 'stop'} trial
 * @property {(visit: Visit) => Promise<unknown>} run
 */

/** Tokens a second. It is a fast model's, so that a long answer takes little of the audit's time. */
const FAST = 150;
/** About one token for each frame. */
const USUAL = 60;

/** @type {import('./visit.js').Order} */
const EARLIER_ANSWER = { workload: 'mixed', tokens: 2500 };
/** After how many earlier answers the cost of a frame is measured. */
const HISTORY_STEPS = [0, 2, 6, 12, 20];
/** A page that needs longer to take in the conversation has shown its trend by then. */
const HISTORY_WITHIN_MS = 120_000;

/** @type {(name: import('../model/prompts.js').Workload, title: string, tokens: number) => Check} */
const workload = (name, title, tokens) => ({
  name,
  title,
  trial: 'workload',
  run: (visit) => visit.measure({ workload: name, tokens, rate: FAST }),
});

/** @type {Check[]} */
export const CHECKS = [
  workload('mixed', 'a long answer of lists, tables and code', 3000),
  workload('prose', 'paragraphs of prose', 900),
  workload('code', 'a long code block', 1500),
  workload('table', 'a long table', 1200),
  workload('formulas', 'formulas', 900),
  workload('cjk', 'Chinese and Japanese text', 900),
  workload('unbroken', 'text without paragraph breaks', 1200),
  {
    name: 'typing',
    title: 'typing in mid-answer',
    trial: 'typing',
    run: (visit) => visit.measure({ workload: 'prose', tokens: 360, rate: USUAL }, type),
  },
  {
    name: 'scrolling',
    title: 'scrolling up in mid-answer',
    trial: 'scrolling',
    async run(visit) {
      await visit.fill({ ...EARLIER_ANSWER, tokens: 1000 });
      await visit.measure({ workload: 'prose', tokens: 360, rate: USUAL }, scrollUp);
    },
  },
  {
    name: 'stop',
    title: 'Stop in mid-answer',
    trial: 'stop',
    run: (visit) => visit.measure({ workload: 'prose', tokens: 420, rate: USUAL }, pressStop),
  },
  { name: 'history', title: 'a long conversation', trial: 'history', run: lengthenConversation },
];

/** @param {Visit} visit */
async function lengthenConversation(visit) {
  /** @type {import('./visit.js').Order} */
  const short = { workload: 'prose', tokens: 200, rate: USUAL };
  const deadline = Date.now() + HISTORY_WITHIN_MS;
  let filled = 0;
  for (const step of HISTORY_STEPS) {
    for (; filled < step && Date.now() < deadline; filled++) await visit.fill(EARLIER_ANSWER);
    await visit.measure(short);
    if (Date.now() > deadline) break;
  }
  await visit.measure({ ...short, tokens: 300 }, type);
  // Building the conversation again for the profile would take as long as the check.
  await visit.profile(short);
}
