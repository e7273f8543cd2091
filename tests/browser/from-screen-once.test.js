// One record for one answer, whoever else could have claimed it.

import assert from 'node:assert/strict';
import {
  ANSWER,
  PAST_QUIET_MS,
  SECOND,
  answerOf,
  assertAnswer,
  describeScenes,
  reply,
} from '../support/from-screen/scenes.js';
import { assertFields } from '../support/suite.js';

describeScenes('one record for one answer', (playScene) => {
  const scene = (name, settings, check) => playScene(name, { linger: PAST_QUIET_MS, ...settings }, check);

  scene('a known format wins', {
    carrier: 'OpenAI fetch',
    everywhere: true,
    expect: { found_by: 'format', format: 'openai-chat' },
  });
  scene('a known format wins after a slow submit', {
    saved: true,
    carrier: 'OpenAI fetch',
    page: { before: () => sleep(3500) },
    expect: { found_by: 'format' },
  });
  scene('a guessed format that the screen does not bear out gives way', {
    saved: true,
    carrier: 'misleading fetch',
    expect: { transport: 'fetch' },
  });
  scene('a click and the submit that it causes are one action', { play: (chat) => chat.ask(undefined, 'click') });
  scene('installed in a page and in its iframe', { frame: { kit: true }, expect: { transport: 'websocket' } });
  scene('installed in a page and in its iframe, with a known format', {
    frame: { kit: true },
    carrier: 'OpenAI fetch',
    expect: { found_by: 'format' },
  });

  scene(
    '`begin` claims the submit',
    {
      page: {
        before: (chat) => void (chat.answer = gauge.begin()),
        draw: (turn, delta, chat) => (chat.answer.push({ answer: delta }), turn.bubble.append(delta)),
        on: { done: (_, __, chat) => chat.answer.end() },
      },
    },
    ({ records }) => assertFields(records[0], { found_by: 'app', transport: 'manual', visibility: 'seen' }),
  );

  scene(
    '`track` claims the submit',
    {
      page: {
        before: (chat) => {
          const stream = new ReadableStream({ start: (controller) => void (chat.source = controller) });
          gauge.track(stream).pipeTo(new WritableStream({ write: (delta) => chat.turns[0].bubble.append(delta) }));
        },
        draw: (_, delta, chat) => chat.source.enqueue(delta),
        on: { done: (_, __, chat) => chat.source.close() },
      },
    },
    ({ records }) => assertFields(records[0], { found_by: 'app', transport: 'stream', visibility: 'seen' }),
  );

  const leavingOut = {
    ignore: { ignore: /\/(route|socket)\// },
    describe: { describe: () => false },
    sampleRate: { sampleRate: 0 },
  };
  for (const [name, options] of Object.entries(leavingOut)) {
    for (const carrier of ['OpenAI fetch', 'fetch', 'socket']) {
      scene(
        `what \`${name}\` leaves out gets no second chance: ${carrier}`,
        { carrier, options, count: 0 },
        ({ turns }) => assert.ok(turns[0].frames.length > 10),
      );
    }
  }

  const askThrice = async (chat) => {
    for (const prompt of ['Tell me about the sea, please.', 'Is anybody there?', 'And what makes its waves?'])
      await chat.ask(prompt);
  };
  const assertFailureBetween = ({ records, turns, replies }) => {
    for (const index of [0, 2]) assertAnswer(records[index], turns[index], replies[index]);
    assertFields(records[1], {
      visibility: 'no-answer',
      perceived_ms: null,
      first_visible_ms: null,
      first_answer_ms: null,
      answer_chars: 0,
    });
    assert.equal(records[1].text.prompt, 'Is anybody there?');
  };
  scene(
    "a submit in a chat's box that nothing answers",
    { saved: true, replies: [answerOf(ANSWER), reply(), answerOf(SECOND)], play: askThrice },
    assertFailureBetween,
  );
  scene(
    "a submit in a chat's box that only an alert answers",
    {
      saved: true,
      replies: [answerOf(ANSWER), reply([[200, 'alert', 'Something went wrong. Try again later.']]), answerOf(SECOND)],
      page: { on: { alert: (text) => tools.add(`<div role="alert">${text}</div>`) } },
      play: askThrice,
    },
    assertFailureBetween,
  );

  scene('Copy, and Enter in the empty box, are no questions', {
    saved: true,
    play: async (chat) => {
      await chat.ask();
      const copy = tools.add('<button>Copy</button>', chat.turns[0].row);
      copy.onclick = () => (
        (copy.textContent = 'Copied'),
        tools.add('<div role="status">Copied to the clipboard</div>')
      );
      copy.click();
      await sleep(300);
      chat.send = () => {};
      tools.press(chat.box);
    },
  });

  scene(
    'opening an older conversation is no question',
    {
      saved: true,
      replies: [answerOf(ANSWER), reply([[200, 'old', SECOND]])],
      count: 1,
      play: async (chat, url) => {
        await chat.ask();
        const send = await tools.connect(
          'socket',
          url,
          (kind, text) =>
            kind === 'old' &&
            (chat.thread.innerHTML = `<div><b>You</b><p>Why waves?</p></div><div><b>Assistant</b><p>${text}</p></div>`),
        );
        const older = tools.add('<nav><button>Yesterday</button></nav>').firstChild;
        older.onclick = () => send('open 17');
        older.click();
      },
    },
    ({ records, turns, replies }) => assertAnswer(records[0], turns[0], replies[0]),
  );

  scene('a click on something else does not cut an answer short', {
    saved: true,
    play: async (chat) => {
      const asked = chat.ask();
      await sleep(700);
      tools.add('<button>Show the sidebar</button>').click();
      await asked;
    },
  });
});
