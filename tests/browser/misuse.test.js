// A wrong option or argument is named, and never turns into a wrong record.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { describe, it } from 'node:test';
import { chatStream, words } from '../support/streams.js';
import { assertFields, useBrowser } from '../support/suite.js';

describe('misuse', () => {
  const context = useBrowser();
  const stream = (path) => context.server.stream(chatStream(words(4), { start: 10, gap: 5 }), path).url;
  const askWith = (options) =>
    context.run(
      async ({ options, urls }) => {
        await start(options);
        for (const url of urls) await chat(url);
        return { records: await logged(), warnings: said.warn };
      },
      { options, urls: options?.ignore ? [stream('/ignored'), stream()] : [stream()] },
    );

  for (const options of [
    { sampleRate: '0.5' },
    { maxRecords: -1 },
    { keepText: 'no' },
    { sample_rate: 0 },
    { ignore: ['/ignored', 5] },
  ]) {
    const [[name, value]] = Object.entries(options);
    it(`names ${name}: ${value}, and measures without it`, async () => {
      const { records, warnings } = await askWith(options);
      assert.deepEqual(
        warnings.map((warning) => warning.includes(`\`${name}\``)),
        [true],
      );
      assertFields(records[0], { sample_rate: 1, text: undefined, outcome: 'complete' });
      assert.doesNotMatch(records[0].endpoint, /ignored/);
    });
  }

  it('takes null for no options', async () => assert.deepEqual((await askWith(null)).warnings, []));

  it('does not leave a hash unsalted because the salt is no string', async () => {
    const { records, warnings } = await askWith({ salt: 123456 });
    assert.deepEqual(warnings, ['streamgauge: the option `salt` is ignored. It must be a string']);
    assert.notEqual(records[0].prompt_hash, createHash('sha256').update('A private question').digest('hex'));
  });

  it('names an async describe', async () => {
    const warnings = await context.run(async (url) => {
      await start({ describe: async () => ({ model: 'late' }) });
      await chat(url);
      return said.warn;
    }, stream());
    assert.match(warnings.join(), /`describe` must answer at once/);
  });

  it('does not call an answer complete that was ended with an error or an unknown word', async () => {
    const endings = await context.run(async () => {
      await start();
      for (const outcome of [new Error('Lost'), AbortSignal.abort().reason, 'failed']) gauge.begin().end(outcome);
      return (await logged(3)).map(({ outcome, error }) => [outcome, error]);
    });
    assert.deepEqual(endings, [
      ['error', 'The app reported an error'],
      ['aborted', null],
      ['error', "The app reported an error: `end` takes 'complete', 'truncated', 'aborted' or 'error'"],
    ]);
  });

  it('warns instead of logging an empty answer for a pushed string or a stream of objects', async () => {
    const { got, models, warnings } = await context.run(async () => {
      await start();
      const answer = gauge.begin();
      answer.push('Hello');
      answer.end();
      const objects = new ReadableStream({
        start: (controller) => (controller.enqueue({ text: 'Hello' }), controller.close()),
      });
      const got = await Array.fromAsync(gauge.track(objects));
      gauge.begin({ model: 'last' }).end();
      return { got, models: (await logged()).map(({ model }) => model), warnings: said.warn };
    });
    assert.deepEqual([got, models], [[{ text: 'Hello' }], ['last']]);
    assert.match(warnings.join(), /`push` takes.*strings or Uint8Arrays/);
  });
});
