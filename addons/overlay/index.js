import { makeMovable } from './move.js';
import styles from './styles.js';
import { verdictOf } from './verdict.js';

/** @typedef {Partial<import('streamgauge').GaugeRecord>} Figures */

/** Often enough to look live, and seldom enough to add little to the frames that are being measured. */
const REFRESH_MS = 100;
/** Some browsers read a download's blob only after the user has chosen where to save it. */
const DOWNLOAD_LIFETIME_MS = 60_000;
const NONE = '–';

/** @type {(ms?: number | null) => string} */
const time = (ms) => (ms == null ? NONE : ms < 999.5 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(2)} s`);
/** @type {(tokens?: number | null) => string} */
const rate = (tokens) => (tokens == null ? NONE : `${tokens.toFixed(tokens < 100 ? 1 : 0)} tokens/s`);

/** @type {(figures: Figures) => number | null | undefined} An older stored record has only its parts. */
const perceived = ({ turn, perceived_ms: whole, input_delay_ms: delay, first_visible_ms: visible }) =>
  turn?.first_text_ms ?? whole ?? (delay == null || visible == null ? null : delay + visible);

/** @type {(figures: Figures) => string} Empty unless the first text was only a preamble. */
const lateAnswer = ({ turn }) =>
  turn?.answer_ms == null || turn.answer_ms === turn.first_text_ms ? '' : time(turn.answer_ms);

/** @type {[name: string, classes: string, read: (figures: Figures) => string][]} */
const ROWS = [
  ['Wait from Enter', 'screen headline', (figures) => time(perceived(figures))],
  ['Answer proper', 'screen', lateAnswer],
  ['First token', 'network', (figures) => time(figures.first_token_ms)],
  ['First answer', 'network', (figures) => time(figures.first_answer_ms)],
  ['First visible', 'screen', ({ first_visible_ms: ms, visibility }) => (ms == null && visibility) || time(ms)],
  ['Decode rate', 'network', (figures) => rate(figures.decode_tps)],
  ['Visible rate', 'screen', (figures) => rate(figures.visible_tps)],
  ['Longest gap', 'screen', (figures) => time(figures.turn?.longest_silence_ms ?? figures.render?.gap_max_ms)],
];

/**
 * Strings become text nodes, so nothing that a server sent is read as HTML.
 * @type {<K extends keyof HTMLElementTagNameMap>(tag: K, ...children: (Node | string)[]) => HTMLElementTagNameMap[K]}
 */
const element = (tag, ...children) => {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
};

/** @type {(gauge: import('streamgauge').Gauge, format: 'jsonl' | 'csv') => HTMLButtonElement} */
function saveButton(gauge, format) {
  const button = element('button', format.toUpperCase());
  button.addEventListener('click', () => {
    const href = URL.createObjectURL(new Blob([gauge.export(format)]));
    Object.assign(element('a'), { href, download: `streamgauge.${format}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_LIFETIME_MS);
  });
  return button;
}

/** @type {typeof import('streamgauge/overlay').showOverlay} */
export function showOverlay(gauge) {
  if (!globalThis.document) return () => {};

  const [verdict, note, model] = [element('span'), element('p'), element('span')];
  const values = ROWS.map(() => element('dd'));
  const rows = ROWS.map(([name, className], at) =>
    Object.assign(element('div', element('dt', name), values[at]), { className }),
  );
  const buttons = [saveButton(gauge, 'jsonl'), saveButton(gauge, 'csv')];
  const summary = element('summary', 'streamgauge', verdict);
  const details = element('details', summary, element('dl', ...rows), note, element('footer', model, ...buttons));
  details.open = true;

  // A constructed sheet is the one kind of style that no Content-Security-Policy refuses.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(styles);
  const host = document.createElement('streamgauge-overlay');
  host.dataset.streamgaugeIgnore = '';
  const shadow = host.attachShadow({ mode: 'open' });
  shadow.adoptedStyleSheets = [sheet];
  shadow.append(Object.assign(element('aside', details), { ariaLabel: 'streamgauge' }));

  makeMovable(host, summary);

  /** @type {Figures} */
  let latest = {};
  let [idle, hasRecords] = ['waiting', false];
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;

  function draw() {
    clearTimeout(timer);
    timer = undefined;
    const { id, outcome, turn } = latest;
    const earlierSteps = turn && outcome ? gauge.records().filter((it) => it.turn?.id === turn.id && it.id !== id) : [];
    const judged = outcome && verdictOf([...earlierSteps, latest]);
    verdict.textContent = judged ? judged.word : (outcome ?? (id ? 'streaming' : idle));
    verdict.dataset.tone = judged ? judged.tone : 'plain';
    ROWS.forEach(([, , read], at) => (rows[at].hidden = !(values[at].textContent = read(latest))));
    const fix = judged && judged.fix ? [' ', element('b', 'Fix: '), judged.fix.replaceAll('`', '')] : [];
    note.replaceChildren(...(judged ? [judged.sentence, ...fix] : []));
    model.textContent = id ? (latest.model ?? '') : 'No request yet';
    for (const button of buttons) button.disabled = !hasRecords;
  }

  /** @param {Figures} figures Shown unless they are of a side request, or of one older than that on show. */
  function offer(figures) {
    hasRecords ||= !!figures.outcome;
    const isOlder = figures.id !== latest.id && (figures.started_at ?? '') <= (latest.started_at ?? '');
    if (!figures.background && !isOlder) latest = figures;
    if (figures.outcome) draw();
    else timer ??= setTimeout(draw, REFRESH_MS);
  }

  const subscriptions = [gauge.onProgress(offer), gauge.onRecord(offer)];
  gauge.ready.then((measuring) => {
    if (!measuring) idle = 'not measuring';
    const earlier = gauge.records().findLast((record) => !record.background);
    if (earlier) offer(earlier);
    else draw();
  });
  draw();
  // Outside the body, which may not exist yet, and which a framework may replace.
  document.documentElement.append(host);

  return () => {
    for (const unsubscribe of subscriptions) unsubscribe();
    clearTimeout(timer);
    host.remove();
  };
}
