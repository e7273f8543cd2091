// What finding answers from the screen reads, keeps and says.

import assert from 'node:assert/strict';
import { ANSWER, PAST_QUIET_MS, answerOf, describeScenes, reply, streamed } from '../support/from-screen/scenes.js';
import { NOTE_MEMORY } from '../support/suite.js';

const MB = 2 ** 20;

/** Counts reads of each input's value. The chat page itself reads none. */
const NOTE_READS = `<script>
  window.reads = [];
  const value = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value');
  Object.defineProperty(HTMLInputElement.prototype, 'value', { ...value, get() { reads.push(this.id); return value.get.call(this); } });
</script>`;

/** Counts the MutationObservers that are observing, and the frames asked for. */
const NOTE_WATCHING = `<script>
  window.watching = { observers: new Set(), frames: 0 };
  const { observe, disconnect } = MutationObserver.prototype;
  MutationObserver.prototype.observe = function (...args) { watching.observers.add(this); observe.apply(this, args); };
  MutationObserver.prototype.disconnect = function () { watching.observers.delete(this); disconnect.call(this); };
  const frame = requestAnimationFrame;
  window.requestAnimationFrame = (callback) => (watching.frames++, frame(callback));
</script>`;

const PRIVATE_TEXT = /about the sea|Tides|moon pulls/;

describeScenes('privacy', (scene) => {
  scene(
    'an ordinary box is read, which the scenes below would notice',
    { html: NOTE_READS, page: { box: 'input' }, play: async (chat) => (await chat.ask(), reads) },
    ({ result }) => assert.ok(result.includes('box')),
  );

  const secrets = [
    'type="password"',
    'autocomplete="current-password"',
    'autocomplete="new-password"',
    'autocomplete="one-time-code"',
    'autocomplete="cc-number"',
    'autocomplete="billing CC-CSC"',
    'name="Password"',
    'name="card_number"',
  ];
  for (const attribute of secrets) {
    scene(
      `a field with ${attribute} is never read, even if \`composer\` names it`,
      {
        html: NOTE_READS,
        page: { box: `<input ${attribute}>` },
        options: { composer: '#box' },
        replies: [answerOf('Your code is right.'), answerOf('It is still right.')],
        count: 0,
        play: async (chat) => {
          await chat.ask('4111 1111', 'enter');
          await chat.ask('4111 1111', 'submit');
          await sleep(1500);
          return reads;
        },
      },
      ({ result }) => assert.deepEqual(result, []),
    );
  }

  scene(
    "a password beside a chat's box is not read at a click",
    {
      html: NOTE_READS,
      everywhere: true,
      count: 0,
      replies: [reply()],
      play: async (chat) => {
        tools.type(tools.add('<input type="password" id="key">', chat.form), 'sk-secret');
        await chat.ask(undefined, 'click');
        return reads;
      },
    },
    ({ result }) => assert.deepEqual(result, []),
  );

  scene(
    'no text reaches a record, an export, the console or storage, and no request is made',
    {
      options: { keepText: false, debug: true, persist: true },
      play: async (chat) => {
        const debugged = [];
        console.debug = console.log = (...parts) => debugged.push(parts.join(' '));
        performance.clearResourceTimings();
        await chat.ask();
        await logged();
        await sleep(300);
        const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
        const database = await done(indexedDB.open('streamgauge'));
        const stored = await Promise.all(
          [...database.objectStoreNames].map((name) => done(database.transaction(name).objectStore(name).getAll())),
        );
        const requests = performance
          .getEntriesByType('resource')
          .map(({ name }) => name)
          .filter((name) => !name.endsWith('favicon.ico'));
        return {
          kept: [
            gauge.export('jsonl'),
            gauge.export('csv'),
            debugged,
            stored,
            { ...localStorage },
            { ...sessionStorage },
          ],
          requests,
        };
      },
    },
    ({ records, result, said }) => {
      assert.equal(records[0].visibility, 'seen');
      assert.doesNotMatch(JSON.stringify([records, result.kept, said]), PRIVATE_TEXT);
      assert.deepEqual(result.requests, []);
    },
  );

  scene(
    'nothing is watched before a submit or after its record',
    {
      html: NOTE_WATCHING,
      everywhere: true,
      play: async (chat) => {
        const whileChanging = async () => {
          watching.frames = 0;
          for (let line = 0; line < 10; line++) await sleep(20).then(() => tools.add(`<p>Line ${line}</p>`));
          return [watching.observers.size, watching.frames];
        };
        const before = await whileChanging();
        const asked = chat.ask();
        await sleep(200);
        const during = watching.observers.size;
        await asked;
        await logged();
        await sleep(300);
        return { before, during, after: await whileChanging() };
      },
    },
    ({ result: { before, during, after } }) => {
      assert.ok(during > 0);
      assert.deepEqual({ before, after }, { before: [0, 0], after: [0, 0] });
    },
  );

  const noise = (megabytes) =>
    streamed(Array(megabytes * 4).fill('0123456789abcde '.repeat(MB / 64)), { kind: 'noise', start: 0, gap: 0 });
  scene(
    'what is held of 96 MB of other messages is bounded',
    {
      html: NOTE_MEMORY,
      replies: [reply(noise(96), streamed(ANSWER, { start: 3000 }))],
      options: { composer: '#box' },
      play: async (chat) => (await chat.ask(), await logged(), engineMemory.buffer.byteLength),
    },
    ({ result }) => assert.ok(result < 48 * MB, `the engine grew to ${result / MB} MB`),
  );

  scene(
    'what was held is let go with each record',
    {
      html: NOTE_MEMORY,
      replies: Array(8).fill(reply(noise(1), streamed('Tides rise twice a day, they say.'))),
      options: { composer: '#box' },
      play: async (chat) => {
        const sizes = [];
        while (sizes.length < 8) {
          await chat.ask();
          await logged(sizes.length + 1);
          sizes.push(engineMemory.buffer.byteLength);
        }
        return sizes;
      },
    },
    ({ result }) =>
      assert.ok(result[7] - result[2] < 2 * MB, `the engine's memory went ${result.map((size) => size / MB)} MB`),
  );
});

describeScenes('debug', (scene) => {
  const says = (name, settings, check) =>
    scene(
      name,
      { count: 0, linger: PAST_QUIET_MS, ...settings, options: { debug: true, ...settings.options } },
      ({ said }) => {
        const lines = said.info.join('\n');
        assert.doesNotMatch(lines, PRIVATE_TEXT);
        check(lines);
      },
    );

  for (const carrier of ['socket', 'fetch']) {
    says(
      `suggests \`composer\`, and not \`match\`, for an answer in one piece by ${carrier}`,
      { carrier, replies: [answerOf([ANSWER])] },
      (lines) => {
        assert.match(lines, /`composer`/);
        assert.doesNotMatch(lines, /`match`/);
      },
    );
  }
  for (const carrier of ['fetch', 'polling', 'shared EventSource']) {
    says(
      `does not call an answer by ${carrier} unmeasured when it has a record`,
      { carrier, count: 1, linger: 300 },
      (lines) => assert.doesNotMatch(lines, /`match`|has no record|is not measured/),
    );
  }
  says('names the socket whose answer `fromScreen: false` leaves out', { options: { fromScreen: false } }, (lines) =>
    assert.match(lines, /socket/i),
  );
  says('names `ignore` when it leaves a socket out', { options: { ignore: '/socket/' } }, (lines) =>
    assert.match(lines, /`ignore`/),
  );
  says('says nothing unless asked', { replies: [answerOf([ANSWER])], options: { debug: false } }, (lines) =>
    assert.equal(lines, ''),
  );
});
