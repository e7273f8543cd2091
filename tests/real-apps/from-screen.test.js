// Unmodified chat apps, with the kit loaded as the manual says and no options.

import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { launchChromium } from '../support/browser.js';
import { SAVES_CAPTURES, saveCapture } from '../support/captures.js';
import { film } from '../support/screencast.js';
import { median } from '../support/median.js';
import { assertWithin } from '../support/suite.js';
import { APPS, OFFLINE, chosenApps, startApp } from './launch.js';
import { FAILING, QUESTIONS, STOPPED, startModel } from './model.js';
import { takeTruth } from './truth.js';

const PIXELS_WITHIN_MS = 35;
const ARRIVAL_WITHIN_MS = 10;
/** Of seven answers, one may have no time of arrival. */
const MOST_UNKNOWN_SHARE = 1 / 7;
/** At full scale, filming takes a core from the compositor, which then skips frames and shows the rest late. */
const [WIDTH, SCALE] = [800, 0.5];
/** The screencast has the scale of the browser's screen, whichever one a page emulates. */
const BROWSER_ARGUMENTS = [...OFFLINE, `--force-device-scale-factor=${SCALE}`];
/** All the answers fit, since not every app scrolls to the newest. */
const windowFor = ({ height = 2000 }) => ({ viewport: { width: WIDTH, height }, deviceScaleFactor: SCALE });
const RECORD_WITHIN_MS = 45_000;
/** Longer than the quiet after which an answer with no other sign has ended. */
const NO_MORE_RECORDS_MS = 7000;
/** Where an app gives no sign of a failure, its question waits for two minutes. */
const UNANSWERED_WITHIN_MS = 130_000;
const STOP_AFTER_MS = 3000;
/** What a saved capture is held to. On a busy machine the compositor is well behind the main thread. */
const [EARLIEST_MS, LATEST_MS] = [400, 100];

const listed = (values) => values.map((value) => value?.toFixed(1) ?? 'null').join(' ');

let model, browser;
before(async () => ([model, browser] = await Promise.all([startModel(), launchChromium(BROWSER_ARGUMENTS)])));
after(() => Promise.all([browser.close(), model.close()]));

async function ask(app, page, truth, records, question) {
  const word = question.answer.split(' ')[0];
  const box = page.locator(app.box).last();
  await box.fill(question.prompt);
  await sleep(500);
  await truth.expect(word);
  await sleep(100);
  const [count, deadline] = [records.length, Date.now() + RECORD_WITHIN_MS];
  const { first, width } = await film(page, async () => {
    await (question.click ? page.locator(app.send).last().click() : box.press('Enter'));
    if (question === STOPPED) await sleep(STOP_AFTER_MS).then(() => page.locator(app.stop).last().click());
    while (records.length === count && Date.now() < deadline) await sleep(50);
    // The compositor may be behind.
    await sleep(700);
  });
  assert.equal(width, WIDTH * SCALE, 'the width of the film');
  const actedAt = await truth.actedAt();
  const record = (await records[count]) ?? { perceived_ms: null, first_answer_ms: null };
  const arrival =
    record.first_answer_ms === null
      ? null
      : actedAt + record.input_delay_ms + record.first_answer_ms - truth.arrivedAt(word);
  return { question, record, shown: first - actedAt, pixels: record.perceived_ms - (first - actedAt), arrival };
}

async function askInVain(app, page, records) {
  const [box, count] = [page.locator(app.box).last(), records.length];
  await box.fill(FAILING.prompt);
  await sleep(500);
  await box.press('Enter');
  const deadline = Date.now() + UNANSWERED_WITHIN_MS;
  while (records.length === count && Date.now() < deadline) await sleep(50);
}

/** The whole answer, or as much as an app that drops its end has shown. */
const shownAnswer = (app, page, { answer, isRich }) =>
  app.dropsEnds && !isRich
    ? page
        .locator('p', { hasText: answer.slice(0, 12) })
        .last()
        .innerText()
    : answer;

const pythonRuns = [];

for (const name of chosenApps()) {
  test(`${APPS[name].title} gives one right record for each question`, async (t) => {
    const app = await startApp(name, model);
    t.after(app.close);
    const page = await browser.newPage(windowFor(app));
    t.after(() => page.close());
    const records = [];
    page.on('console', (line) => /^(null|[\d.]+) \{/.test(line.text()) && records.push(line.args()[1].jsonValue()));
    const truth = await takeTruth(page);
    if (app.script) await page.addInitScript(app.script);
    await page.goto(app.url);
    await app.prepare?.(page);
    await page.locator(app.box).last().waitFor({ timeout: 120_000 });
    await page.waitForFunction(() => globalThis.streamgauge?.install().ready);
    await sleep(1500);

    const runs = [];
    for (const question of [...QUESTIONS, ...(app.stop ? [STOPPED] : [])])
      runs.push(await ask(app, page, truth, records, question));
    await askInVain(app, page, records);
    await sleep(NO_MORE_RECORDS_MS);
    const each = (read) => runs.map(read);
    const all = await Promise.all(records);
    const described = (record) => [record.found_by, record.transport, record.outcome, record.answer_chars].join('/');
    t.diagnostic(`found: ${all.map(described).join(' ')}`);
    t.diagnostic(`perceived_ms less the pixels': ${listed(each((run) => run.pixels))}`);
    t.diagnostic(`arrival less the network log's: ${listed(each((run) => run.arrival))}`);
    if (!app.entry && !app.encodesText) pythonRuns.push(...runs);
    if (SAVES_CAPTURES) {
      const capture = await page.evaluate(async () => (await streamgauge.install().capture()).text());
      const answers = each(({ shown }) => ({ from: shown - EARLIEST_MS, to: shown + LATEST_MS }));
      saveCapture('apps', name, capture, { answers: [...answers, null] });
    }

    for (const { question, record } of runs) {
      assert.equal(typeof record.perceived_ms, 'number', question.name);
      if (question === STOPPED) {
        assert.equal(record.outcome, 'aborted');
        continue;
      }
      const answer = await shownAnswer(app, page, question);
      // What is found on screen lacks the Markdown syntax, and may have a code block's caption.
      const [least, most] = question.isRich
        ? [answer.replace(/```\w*|\d\. |[|-]/g, '').replace(/\s+/g, ' ').length, answer.length]
        : [answer.replaceAll('*', '').length, answer.length];
      assertWithin(record.answer_chars, least, most, `the characters of "${question.name}"`);
      assert.ok(['complete', 'settled'].includes(record.outcome), `"${question.name}" is ${record.outcome}`);
    }
    const failures = all.slice(runs.length);
    assert.ok(failures.length > 0, 'the failure has no record');
    for (const { outcome, perceived_ms } of failures) assert.deepEqual([outcome, perceived_ms], ['error', null]);
    assert.equal(new Set(all.map(({ turn }) => turn.id)).size, runs.length + 1);
    assert.ok(median(each((run) => Math.abs(run.pixels))) <= PIXELS_WITHIN_MS);
    const arrivals = runs.flatMap((run) => (run.arrival === null ? [] : Math.abs(run.arrival)));
    assert.ok(app.encodesText ? arrivals.length === 0 : median(arrivals) <= ARRIVAL_WITHIN_MS);
  });
}

test('few answers of the Python apps have no time of arrival', (t) => {
  if (pythonRuns.length === 0) return t.skip('no Python app has run');
  const unknown = pythonRuns.filter((run) => run.arrival === null).length;
  t.diagnostic(`${unknown} of ${pythonRuns.length}`);
  assert.ok(unknown <= Math.ceil(pythonRuns.length * MOST_UNKNOWN_SHARE));
});
