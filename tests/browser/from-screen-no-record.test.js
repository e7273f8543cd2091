// Pages on which text follows a user's action, and is no model's answer.

import assert from 'node:assert/strict';
import { PAST_QUIET_MS, answerOf, describeScenes, reply, streamed } from '../support/from-screen/scenes.js';

describeScenes('no false record', (scene) => {
  /** `shows` is text that the page must have shown, or the scene has proved nothing. */
  const none = (name, shows, settings) =>
    scene(name, { page: false, count: 0, linger: PAST_QUIET_MS, saved: true, ...settings }, ({ result }) =>
      assert.ok(result.includes(shows), result),
    );

  const RESULTS = [
    'Sea walls of the north',
    'A field guide to sea birds',
    'Sea salt, and how it is made',
    'Charts of the inland sea',
    'Sea shanties for beginners',
  ];

  none('a search box whose results come at once', 'Sea shanties', {
    carrier: 'fetch',
    html: '<form><input placeholder="Find a book"></form><ul></ul>',
    replies: [reply(streamed(RESULTS, { kind: 'hit', gap: 0 }))],
    play: async (_, url) => {
      const [box, list] = document.querySelectorAll('input, ul');
      const send = await tools.connect(
        'fetch',
        url,
        (kind, text) => kind === 'hit' && tools.add(`<li><a href="#">${text}</a><p>In stock: ${text}</p></li>`, list),
      );
      tools.type(box, 'sea');
      tools.press(box);
      await send('sea');
      return list.innerText;
    },
  });

  none('a search box whose results come one by one', 'Sea shanties', {
    everywhere: true,
    html: '<input placeholder="Find a book"><div id="results"></div>',
    replies: [reply(streamed(RESULTS, { kind: 'hit', gap: 150 }))],
    play: async (_, url) => {
      const [box, list] = document.querySelectorAll('input, #results');
      const send = await tools.connect(
        'socket',
        url,
        (kind, text) => kind === 'hit' && tools.add(`<div><h3>${text}</h3><p>A book about ${text}.</p></div>`, list),
      );
      tools.type(box, 'books about the sea');
      tools.press(box);
      send('books about the sea');
      await sleep(1200);
      return list.innerText;
    },
  });

  none('a login', 'Welcome back', {
    saved: false,
    carrier: 'fetch',
    html: '<form><input name="user"><input type="password"><button>Sign in</button></form><p id="status"></p>',
    replies: [
      reply(
        streamed(['Checking your details…', ' Loading your profile…', ' Fetching your files…', ' Welcome back, Ada.'], {
          kind: 'status',
          gap: 200,
        }),
      ),
    ],
    play: async (_, url) => {
      const [form, user, password, status] = document.querySelectorAll('form, input, #status');
      const send = await tools.connect('fetch', url, (_, text) => status.append(text));
      tools.type(user, 'ada@example.com');
      tools.type(password, 'correct horse');
      form.onsubmit = (event) => (event.preventDefault(), send('ada@example.com'));
      tools.press(user);
      form.requestSubmit();
      await sleep(1200);
      return status.innerText;
    },
  });

  none("a form's errors", 'postcode', {
    carrier: 'fetch',
    html: '<form><input name="name"><input name="street"><input name="postcode"><button>Save</button><div id="errors"></div></form>',
    replies: [
      reply(
        streamed(['That name is too short.', 'We could not find that street.', 'A postcode is required.'], {
          kind: 'error',
          gap: 120,
        }),
      ),
    ],
    play: async (_, url) => {
      const form = document.forms[0];
      const send = await tools.connect(
        'fetch',
        url,
        (kind, text) => kind === 'error' && tools.add(`<p>${text}</p>`, form.lastChild),
      );
      tools.type(form.elements.name, 'A');
      tools.type(form.elements.street, 'Nowhere Lane');
      form.onsubmit = (event) => (event.preventDefault(), send('A, Nowhere Lane'));
      form.querySelector('button').click();
      await sleep(1000);
      return form.innerText;
    },
  });

  none('a comment form', 'awaiting moderation', {
    carrier: 'fetch',
    html: '<section></section><form><textarea></textarea><button>Post</button></form>',
    replies: [
      reply([
        [200, 'comment', 'What a fine article on tides.'],
        [400, 'comment', 'Thank you. Your comment is awaiting moderation.'],
      ]),
    ],
    play: async (_, url) => {
      const [comments, form, box, button] = document.querySelectorAll('section, form, textarea, button');
      const send = await tools.connect(
        'fetch',
        url,
        (kind, text) =>
          kind === 'comment' &&
          tools.add(`<article><b>Ada</b> <time>just now</time><p>${text}</p></article>`, comments),
      );
      tools.type(box, 'What a fine article on tides.');
      form.onsubmit = (event) => (event.preventDefault(), send(box.value), form.reset());
      button.click();
      await sleep(800);
      return comments.innerText;
    },
  });

  none("a form's thanks that the page types out", 'in touch', {
    carrier: 'fetch',
    html: '<input aria-label="Name"><p></p>',
    replies: [reply()],
    play: async (_, url) => {
      const [box, thanks] = document.querySelectorAll('input, p');
      const send = await tools.connect('fetch', url, () => {});
      tools.type(box, 'Harbour Books');
      tools.press(box);
      send('Harbour Books');
      tools.type(box, '');
      for (const letter of 'Thanks for joining our list. We will be in touch.')
        await (thanks.append(letter), sleep(20));
      return thanks.innerText;
    },
  });

  none('a chat between people', 'see you there', {
    everywhere: true,
    page: {
      sign: 'none',
      on: {
        typing: (text, turn) => (turn.bubble.textContent = text),
        message: (text, turn, chat) => (
          turn.row.remove(),
          tools.add(`<div><b>Grace</b><p>${text}</p></div>`, chat.thread)
        ),
      },
    },
    replies: [
      reply(
        [[100, 'typing', 'Grace is typing…']],
        streamed(['oh hello', 'yes I am free at noon', 'shall we try the place by the harbour?', 'they do good soup'], {
          kind: 'message',
          start: 500,
          gap: 350,
        }),
      ),
      reply([[400, 'message', 'great, see you there']]),
    ],
    play: async (chat) => {
      await chat.ask('Are you free for lunch?');
      await chat.ask('The harbour it is.');
      return chat.thread.innerText;
    },
  });

  const LOG = [
    'Cloning the repository',
    'Resolving 214 packages',
    'Compiling core v1.2.0',
    'Compiling app v0.3.1',
    'Running 48 tests',
    'All 48 tests passed',
    'Uploading the artifact',
    'Finished in 12.4 s',
  ];
  const log = [
    reply(
      streamed(
        LOG.map((line, index) => `[12:00:0${index}] ${line}\n`),
        { kind: 'line', gap: 120 },
      ),
    ),
  ];

  none('a build log that a button starts', 'Finished', {
    html: '<button>Build</button><pre></pre>',
    replies: log,
    play: async (_, url) => {
      const [button, output] = document.querySelectorAll('button, pre');
      const send = await tools.connect('socket', url, (_, text) => output.append(text));
      button.onclick = () => send('build');
      button.click();
      await sleep(1500);
      return output.innerText;
    },
  });

  none('a build log that a typed branch name starts', 'Finished', {
    html: '<input aria-label="Branch"><pre></pre>',
    replies: log,
    play: async (_, url) => {
      const [box, output] = document.querySelectorAll('input, pre');
      const send = await tools.connect('socket', url, (_, text) => output.append(text));
      tools.type(box, 'release/2.4');
      tools.press(box);
      send('release/2.4');
      await sleep(1500);
      return output.innerText;
    },
  });

  none('a ticker of prices', 'ACME', {
    html: '<input aria-label="Symbol"><p id="price"></p>',
    replies: [
      reply(
        streamed(
          ['9.5', '9.75', '10.25', '10.125', '99.875', '100.0625', '101.5'].map((price) => `ACME ${price}`),
          { kind: 'price', gap: 150 },
        ),
      ),
    ],
    play: async (_, url) => {
      const [box, price] = document.querySelectorAll('input, #price');
      const send = await tools.connect('socket', url, (kind, text) => kind === 'price' && (price.textContent = text));
      tools.type(box, 'ACME');
      tools.press(box);
      send('ACME');
      await sleep(1500);
      return price.innerText;
    },
  });

  none('a ticker of headlines that was running before a to-do was added', 'Ferry', {
    html: '<input aria-label="New to-do"><ul></ul><p id="news"></p>',
    replies: [
      reply(
        streamed(
          [
            'Harbour reopens',
            'Storm moves east',
            'Fish prices fall',
            'Pier to be rebuilt',
            'Regatta postponed',
            'New lifeboat named',
            'Seals return',
            'Ferry runs late',
          ].map((line) => `${line} • `),
          { kind: 'news', start: 0, gap: 250 },
        ),
      ),
    ],
    play: async (_, url) => {
      const [box, list, news] = document.querySelectorAll('input, ul, #news');
      (await tools.connect('socket', url, (_, text) => news.append(text)))('subscribe');
      await sleep(600);
      tools.type(box, 'Buy more rope');
      tools.press(box);
      tools.add('<li>Buy more rope</li>', list);
      tools.type(box, '');
      await sleep(1500);
      return news.innerText;
    },
  });

  none('a reply in one piece, in a box that is not known to be a chat', 'next week', {
    page: {},
    replies: [answerOf(['Your parcel left the depot today and should arrive next week.'])],
    play: async (chat) => (await chat.ask('Where is parcel 4471?'), chat.thread.innerText),
  });

  none('a streamed answer, with `fromScreen: false`', 'Tides', {
    page: {},
    saved: false,
    options: { fromScreen: false },
    play: async (chat) => (await chat.ask(), chat.thread.innerText),
  });

  none('a streamed answer in another box than `composer` names', 'Tides', {
    page: {},
    html: '<textarea id="real"></textarea>',
    saved: false,
    options: { composer: '#real' },
    play: async (chat) => (await chat.ask(), chat.thread.innerText),
  });
});
