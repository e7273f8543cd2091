// An answer is found from the screen whatever carried it.

import assert from 'node:assert/strict';
import {
  ANSWER,
  SECOND,
  answerOf,
  assertAnswers,
  describeScenes,
  reply,
  streamed,
} from '../support/from-screen/scenes.js';

const twoAnswers = {
  replies: [answerOf(ANSWER), answerOf(SECOND)],
  play: async (chat) => {
    await chat.ask();
    await chat.ask('And what makes its waves?');
  },
};

describeScenes('carriers', (scene) => {
  const websocket = { transport: 'websocket' };
  scene('a WebSocket with JSON deltas', { ...twoAnswers, everywhere: true, expect: websocket });
  scene('a WebSocket that was open before install', { connectFirst: true, everywhere: true, expect: websocket });
  scene('binary snapshots', { carrier: 'binary socket', everywhere: true, expect: websocket });
  scene('binary snapshots as Blobs', { carrier: 'blob socket', everywhere: true, expect: websocket });
  scene('a WebSocket for each answer, with bare text', {
    ...twoAnswers,
    carrier: 'socket per answer',
    expect: websocket,
  });
  scene('socket.io', { carrier: 'socket.io', expect: { ...websocket, request: false } });
  scene('socket.io by long polling', { carrier: 'socket.io polling', expect: { transport: 'xhr', request: false } });
  scene('an unknown format by fetch', { carrier: 'fetch', everywhere: true, expect: { transport: 'fetch' } });
  scene('an unknown format by XHR', { carrier: 'xhr', expect: { transport: 'xhr' } });
  scene('an EventSource shared by answers', {
    ...twoAnswers,
    carrier: 'shared EventSource',
    everywhere: true,
    expect: { transport: 'eventsource' },
  });
  scene('a fetch stream shared by answers', { ...twoAnswers, carrier: 'shared fetch', expect: { transport: 'fetch' } });
  scene('polling', { carrier: 'polling', expect: { transport: 'fetch' } });

  const awkward = [answerOf('"Salt & sand" isn\'t <all> of it: a café by the 海 sells ice at 5 €, they say.')];
  scene('HTML fragments', { carrier: 'html', replies: awkward, expect: { transport: 'fetch' } });
  scene('HTML escapes inside JSON escapes', { carrier: 'escaped socket', replies: awkward, expect: websocket });

  scene('a known format on a socket is read as that', {
    ...twoAnswers,
    carrier: 'OpenAI socket',
    everywhere: true,
    expect: { ...websocket, found_by: 'format', format: 'openai-chat', model: 'test-model', outcome: 'complete' },
  });

  scene(
    'a Worker gives the times of the screen, and null for the network',
    { carrier: 'worker', everywhere: true, expect: { transport: 'screen', network: 'unseen', input_delay_ms: 0 } },
    (played, expected) => {
      assertAnswers(played, expected);
      const [record] = played.records;
      assert.equal(record.end_ms, record.last_visible_ms);
      assert.ok(record.endpoint.endsWith(record.page), `${record.endpoint} is not the page, ${record.page}`);
    },
  );

  scene('an answer that repeats an earlier one, after the history is sent again', {
    ...twoAnswers,
    replies: [answerOf(ANSWER), reply([[20, 'history', ANSWER]], streamed(ANSWER, { start: 600 }))],
  });

  scene('one word that the history also holds is timed rightly or not at all', {
    ...twoAnswers,
    replies: [answerOf(ANSWER), reply([[20, 'history', ANSWER]], streamed('Tides', { start: 600 }))],
    expect: [{}, { network: 'optional' }],
  });

  scene('other traffic on the same socket', {
    replies: [
      reply(
        streamed(ANSWER),
        streamed('the day the moon the water and a user is typing', { kind: 'presence', start: 10, gap: 130 }),
      ),
    ],
  });

  scene('a prompt that went out as it was typed is counted from the submit', {
    play: async (chat) => {
      tools.type(chat.box, 'Tell me about the sea, please.');
      chat.typed = 'key 13';
      // The app sends only that a key was pressed, and shows no echo of its own.
      const send = chat.send;
      chat.send = (prompt) => send(prompt, { echo: false });
      await chat.act(() => tools.press(chat.box));
    },
    expect: { ...websocket, request: false, input_delay_ms: 0 },
  });

  scene('a page that takes 3.5 s to send', { page: { before: () => sleep(3500) } }, (played) => {
    assertAnswers(played);
    assert.ok(played.records[0].findings.some(({ kind }) => kind === 'slow-submit'));
  });
});
