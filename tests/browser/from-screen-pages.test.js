// An answer is found from the screen however the page asks for it, shows it and ends it.

import assert from 'node:assert/strict';
import {
  ANSWER,
  PROMPT,
  SECOND,
  answerOf,
  assertAnswers,
  describeScenes,
  reply,
  streamed,
} from '../support/from-screen/scenes.js';

const twoReplies = [answerOf(ANSWER), answerOf(SECOND)];
const askTwice = async (chat) => {
  await chat.ask();
  await chat.ask('And what makes its waves?');
};

function ways(scene) {
  scene('a click on Send', { play: (chat) => chat.ask(undefined, 'click'), everywhere: true });
  scene('the submit of a form', { page: { box: 'input' }, play: (chat) => chat.ask(undefined, 'submit') });
  scene('an editable element', { page: { box: 'editable' }, everywhere: true }, (played) => {
    assertAnswers(played);
    assert.equal(played.records[0].text.prompt, PROMPT);
  });
  scene('a box that gets a new id each time, and shows a placeholder as its text', {
    replies: [answerOf(ANSWER), answerOf(['Yes.'])],
    page: { box: 'editable', sign: 'none' },
    play: async (chat) => {
      for (const [index, prompt] of ['Tell me about the sea, please.', 'Is that so everywhere?'].entries()) {
        chat.box.id = `input-${index}`;
        tools.type(chat.box, prompt);
        await chat.act(() => {
          chat.box.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', shiftKey: true, bubbles: true }));
          chat.send(prompt, { echo: false });
          tools.type(chat.box, 'Type a message');
        });
        await sleep(500);
      }
    },
  });
  scene('elements whose names hide properties of the document and of a form', {
    html: '<img name="host"><form><input name="matches"></form>',
    play: (chat) => (
      tools.type(document.querySelector('input'), 'Elsewhere'),
      document.querySelector('input').click(),
      chat.ask()
    ),
  });
  scene('an icon with the role of a button', {
    page: { shadow: true },
    play: (chat) => {
      const control = tools.add(
        '<div role="button"><svg width="20" height="20"><path d="M0 0L20 10L0 20"/></svg></div>',
        chat.form,
      );
      control.onclick = () => chat.send('Tell me about the sea, please.');
      tools.type(chat.box, 'Tell me about the sea, please.');
      return chat.act(() =>
        control.querySelector('path').dispatchEvent(new MouseEvent('click', { bubbles: true, composed: true })),
      );
    },
  });
  scene('Shift+Enter and the Enter that ends a composition are no submit', {
    replies: [answerOf(ANSWER)],
    play: async (chat) => {
      const asked = chat.ask();
      await sleep(200);
      tools.type(chat.box, 'The next question');
      tools.press(chat.box, { shiftKey: true });
      tools.press(chat.box, { isComposing: true, keyCode: 229 });
      await asked;
    },
  });
  scene('a suggestion chip, once the page is known to be a chat', {
    replies: twoReplies,
    play: async (chat) => {
      await chat.ask();
      const chip = tools.add('<button>What makes its waves?</button>', chat.thread);
      chip.onclick = () => (chip.remove(), chat.send(chip.textContent));
      await chat.act(() => chip.click());
    },
    expect: [{}, { request: false }],
  });
  scene('a suggestion chip first of all, with `composer`', {
    options: { composer: '#box' },
    play: (chat) => {
      const chip = tools.add('<button>What makes the tides?</button>', chat.thread);
      chip.onclick = () => (chip.remove(), chat.send(chip.textContent));
      return chat.act(() => chip.click());
    },
    expect: { request: false },
  });
  scene('Regenerate, which replaces the answer', {
    replies: twoReplies,
    play: async (chat) => {
      await chat.ask();
      const again = tools.add('<button type="button" aria-label="Regenerate">↻</button>', chat.form);
      again.onclick = () => (chat.turns[0].row.remove(), chat.send('Tell me about the sea, please.', { echo: false }));
      await chat.act(() => again.click());
    },
    expect: [{}, { request: false }],
  });
  scene('one word, in a box that was rebuilt during its first answer', {
    replies: [answerOf(ANSWER), answerOf('Pacific')],
    page: { before: (chat) => chat.turns.length === 1 && chat.compose() },
    play: askTwice,
  });
}

function places(scene) {
  scene('shadow roots', { page: { shadow: true }, everywhere: true });
  scene('shadow roots that are attached after the submit', {
    page: {
      draw: (turn) =>
        void ((turn.root ??= tools.inShadow(tools.inShadow(turn.bubble))).innerHTML = `<p>${turn.text}</p>`),
    },
  });
  scene('a chat in a same-origin iframe', { frame: { kit: false }, everywhere: true, expect: { network: 'optional' } });
  scene('an answer in a same-origin iframe, and its box outside', {
    html: '<iframe width="600"></iframe>',
    page: { draw: (_, delta) => frames[0].document.body.append(delta) },
  });
}

function drawing(scene) {
  scene('a paragraph that is replaced for each token', {
    page: { draw: (turn) => void (turn.bubble.innerHTML = `<p>${turn.text}</p>`) },
    everywhere: true,
  });
  scene('a message that is replaced whole, with its label', {
    page: {
      draw: (turn, _, chat) => {
        turn.row.remove();
        turn.row = tools.add(`<div><b>Assistant</b><div><p>${turn.text}</p></div></div>`, chat.thread);
      },
    },
  });
  scene('a thread that is rebuilt whole for each token', {
    replies: twoReplies,
    play: askTwice,
    page: {
      draw: (turn, _, chat) => {
        chat.thread.lastChild.lastChild.textContent = turn.text;
        chat.thread.innerHTML = `${chat.thread.innerHTML}`;
      },
    },
  });
  scene('an element that is mounted, refilled and replaced within one frame', {
    page: {
      draw: (turn) => {
        const mount = () => tools.add(`<div><p>${turn.text}</p></div>`, (turn.bubble.replaceChildren(), turn.bubble));
        const paragraph = mount().firstChild;
        paragraph.textContent = turn.text;
        paragraph.remove();
        mount();
      },
    },
  });
  scene('an element that is filled after it was removed', {
    page: {
      draw: (turn) => {
        const removed = turn.bubble.firstChild;
        turn.bubble.innerHTML = `<p>${turn.text}</p>`;
        queueMicrotask(() => removed?.replaceChildren(turn.text));
      },
    },
  });
  for (const carrier of ['socket', 'OpenAI fetch']) {
    scene(
      `a style that shows the text late in a frame, before a long task: ${carrier}`,
      {
        carrier,
        page: {
          before: (chat) => void (chat.turns[0].bubble.style.visibility = 'hidden'),
          draw: (turn, delta) => {
            turn.bubble.append(delta);
            if (turn.text !== delta) return;
            new ResizeObserver(() => {
              if (!turn.bubble.style.visibility) return;
              turn.bubble.style.visibility = '';
              setTimeout(() => {
                const from = performance.now();
                turn.blocked ??= from;
                while (performance.now() < from + 300);
              });
            }).observe(turn.bubble);
          },
        },
        play: async (chat) => (await chat.ask(), chat.turns[0].blocked),
      },
      ({ records: [record], turns: [turn], result: blockedAt }) => {
        assert.ok(
          turn.acted.from + record.perceived_ms <= blockedAt + 1,
          `seen after ${record.perceived_ms} ms, when the long task had begun`,
        );
      },
    );
  }
  scene('a span for each word, merged at the end', {
    page: {
      draw: (turn, delta) => void tools.add(`<span>${delta}</span>`, turn.bubble),
      on: { done: (_, turn) => (turn.bubble.textContent = turn.text) },
    },
  });
  scene('one text node for the whole conversation', {
    html: '<pre></pre>',
    replies: twoReplies,
    play: askTwice,
    page: {
      before: (_, prompt) => void (document.querySelector('pre').textContent += `\nYou: ${prompt}\nBot: `),
      draw: (_, delta) => void (document.querySelector('pre').textContent += delta),
    },
  });
  scene('a cursor after the text', {
    page: {
      draw: (turn) => void (turn.bubble.textContent = `${turn.text}▌`),
      on: { done: (_, turn) => (turn.bubble.textContent = turn.text) },
    },
  });
  scene('a placeholder that the answer replaces', {
    page: {
      before: (chat) => chat.turns.at(-1).bubble.append('Thinking about it…'),
      draw: (turn) => void (turn.bubble.textContent = turn.text),
    },
  });
  scene('a typewriter that goes on after the connection has closed', {
    carrier: 'socket per answer',
    replies: [answerOf(ANSWER, { gap: 20 })],
    page: {
      sign: 'none',
      draw: (turn, delta) => {
        for (const letter of delta.match(/\s*\S/g)) {
          turn.typing = Promise.resolve(turn.typing)
            .then(() => sleep(16))
            .then(() => (turn.bubble.append(letter), turn.shown()));
        }
        return false;
      },
    },
  });
}

function contents(scene) {
  const markdown = { draw: (turn) => void (turn.bubble.innerHTML = tools.markdown(turn.text)) };
  scene('a code block that is an editor', {
    replies: [
      answerOf('Use this loop:\n\n```\nfor each cup in cups\npour the tea slowly\n```\n\nIt fills every cup in turn.'),
    ],
    page: {
      draw: (turn) => {
        turn.bubble.innerHTML = tools.markdown(turn.text);
        const block = turn.bubble.querySelector('pre');
        const lines = block?.textContent.split('\n').map((line) => `<div>${line}</div>`);
        block?.replaceWith(
          tools.add(`${'<div>'.repeat(8)}<div contenteditable="true" role="textbox">${lines.join('')}`),
        );
      },
    },
    expect: { text: 'Use this loop: for each cup in cups pour the tea slowly It fills every cup in turn.' },
  });
  scene('code', {
    replies: [
      answerOf([
        'Use',
        ' this',
        ' loop:\n\n```js\nfor',
        ' (const',
        ' x',
        ' of',
        ' xs)',
        ' if',
        ' (x',
        ' <',
        ' 3)',
        ' say("hi");\n```\n\nThat',
        ' is',
        ' all.',
      ]),
    ],
    page: markdown,
    expect: { text: 'Use this loop: for (const x of xs) if (x < 3) say("hi"); That is all.' },
  });
  scene('a table', {
    replies: [
      answerOf([
        'Depths',
        ' differ:',
        '\n\n| Ocean | Metres |\n|---|---|\n',
        '| Pacific | 4280 |\n',
        '| Indian | 3741 |\n',
        '| Arctic | 1205 |\n',
        '\nSo',
        ' they',
        ' say.',
      ]),
    ],
    page: markdown,
    expect: { text: 'Depths differ: Ocean Metres Pacific 4280 Indian 3741 Arctic 1205 So they say.' },
  });
  scene('a list with bold text and a link', {
    replies: [
      answerOf([
        '**Three**',
        ' things:',
        '\n\n1. Salt',
        ' water',
        '\n2. [Strong winds](/winds)',
        ' above',
        '\n3. The',
        ' moon',
      ]),
    ],
    page: markdown,
    expect: { text: 'Three things: Salt water Strong winds above The moon' },
  });
  scene('a formula', {
    replies: [answerOf(['Speed', ' follows', ' from', ' $\\frac{d}{t}$', ' in', ' deep', ' water', ' too.'])],
    page: {
      draw: (turn) =>
        void (turn.bubble.innerHTML = turn.text.replace(/\$.*\$/, '<math><mfrac><mi>d</mi><mi>t</mi></mfrac></math>')),
    },
    // Words that arrive before the formula is painted cannot be placed, and loading its font can take that long.
    expect: { text: 'Speed follows from d t in deep water too.', network: 'optional', request: true },
  });
  scene('Chinese', {
    replies: [answerOf('潮汐每天涨落两次，是因为月亮吸引着海水。'.match(/../g))],
    carrier: 'escaped socket',
    everywhere: true,
  });
  scene('Arabic', {
    html: '<style>main { direction: rtl }</style>',
    replies: [answerOf('يرتفع المد مرتين في اليوم لأن القمر يجذب مياه البحر.')],
  });
  scene('one word, after a streamed answer', {
    replies: [answerOf(ANSWER), answerOf('Pacific')],
    play: askTwice,
    everywhere: true,
  });
  scene('one piece, in the box that `composer` names', {
    replies: [answerOf([ANSWER])],
    options: { composer: '#box' },
  });
  scene('an answer that begins with the words of the prompt', { replies: [answerOf(`${PROMPT} Gladly: ${ANSWER}`)] });
  scene(
    'a stall of 3 s',
    {
      replies: [reply(streamed(ANSWER), streamed(` ${SECOND}`, { start: 4200 }))],
      page: { sign: 'none' },
    },
    (played) => {
      assertAnswers(played);
      assert.equal(played.records[0].render.stalls, 1);
    },
  );
}

function neighbours(scene) {
  const STEP = 'Searching three libraries for pages on oceans';
  scene('a tool step streamed before the answer', {
    replies: [reply(streamed(STEP, { kind: 'step', start: 100 }), streamed(ANSWER, { start: 700 }))],
    page: {
      on: {
        step: (text, turn) =>
          (turn.step ??= turn.row.insertBefore(document.createElement('div'), turn.bubble)).append(text),
      },
    },
  });
  scene('a tool step streamed after the answer', {
    replies: [reply(streamed(ANSWER), streamed('Saving this note to your library', { kind: 'step', start: 1400 }))],
    page: {
      on: {
        step: (text, turn) =>
          (turn.step ??= tools.add('<details open><summary>Used a tool</summary></details>', turn.row)).append(text),
      },
    },
  });
  scene('a title streamed beside the answer, and ending after it', {
    html: '<nav><h2 id="title"></h2></nav>',
    replies: [reply(streamed(ANSWER), streamed('Notes on ocean movement', { kind: 'title', start: 150, gap: 400 }))],
    page: { on: { title: (text) => document.getElementById('title').append(text) } },
  });
  scene('a running timer', {
    page: {
      before: (chat) => {
        const [timer, began] = [tools.add('<small></small>', chat.turns[0].row), performance.now()];
        chat.ticking = setInterval(
          () => (timer.textContent = `${((performance.now() - began) / 1000).toFixed(1)}s`),
          30,
        );
      },
      on: { done: (_, __, chat) => clearInterval(chat.ticking) },
    },
  });
  const toast = (text) => void tools.add(`<div role="status">${text}</div>`);
  scene('toasts before and after', {
    replies: [
      reply([[50, 'toast', 'Connected to the assistant']], streamed(ANSWER), [
        [1300, 'toast', 'Your conversation was saved'],
      ]),
    ],
    page: { on: { toast } },
  });
  scene('follow-up questions', {
    replies: [
      reply(
        streamed(ANSWER),
        streamed(['Why is it salty?', 'How deep does it get?', 'Who first mapped its floor?'], {
          kind: 'chip',
          start: 1300,
        }),
      ),
    ],
    page: { on: { chip: (text, turn) => tools.add(`<button>${text}</button>`, turn.row) } },
  });
  scene('one word among a toast, a time and a disclaimer', {
    replies: [answerOf(ANSWER), reply([[50, 'toast', 'Connected to the assistant']], streamed('Pacific'))],
    play: askTwice,
    page: {
      on: {
        toast,
        done: (_, turn) => tools.add('<small><time>21:19</time> Models can make mistakes.</small>', turn.row),
      },
    },
  });
  scene('a copy for screen readers', {
    html: '<div id="live" aria-live="polite" style="position: absolute; width: 1px; height: 1px; overflow: hidden; clip: rect(0 0 0 0)"></div>',
    replies: [reply([[50, 'live', 'Generating']], streamed(ANSWER), [[1400, 'live', ANSWER]])],
    page: { on: { live: (text) => (document.getElementById('live').textContent = text) } },
  });
}

function endings(scene) {
  const endsBeforeQuiet = (played) => {
    assertAnswers(played);
    assert.ok(played.waited < 4000, `the record came ${played.waited} ms after the sign`);
  };
  scene('a Stop control that goes away', {}, endsBeforeQuiet);
  scene('a box that is enabled again', { page: { sign: 'disabled' } }, endsBeforeQuiet);
  scene('aria-busy', { page: { sign: 'busy' } }, endsBeforeQuiet);
  scene('a socket that closes', { carrier: 'socket per answer', page: { sign: 'none' } }, endsBeforeQuiet);
  scene('a response that ends', { carrier: 'fetch', page: { sign: 'none' } }, endsBeforeQuiet);
  scene(
    'the next submit, and then quiet',
    { saved: true, replies: twoReplies, play: askTwice, page: { sign: 'none' }, expect: { outcome: 'settled' } },
    (played, expected) => {
      assertAnswers(played, expected);
      for (const record of played.records)
        assert.ok(record.end_ms <= record.last_visible_ms + 1000, `end_ms is ${record.end_ms}: the timer's`);
    },
  );
  scene('a box that is enabled again at the first token is no end', {
    page: { sign: 'disabled', draw: (turn, delta, chat) => ((chat.box.disabled = false), turn.bubble.append(delta)) },
  });
  scene('aria-busy that ends before any text is no end', {
    replies: [reply([[50, 'accepted']], streamed(ANSWER, { start: 1200 }))],
    page: { sign: 'busy', on: { accepted: (_, __, chat) => chat.thread.removeAttribute('aria-busy') } },
  });
}

describeScenes('pages', (scene) => {
  for (const group of [ways, places, drawing, endings]) group(scene);
  const saved = (name, settings, check) => scene(name, { saved: true, ...settings }, check);
  for (const group of [contents, neighbours]) group(saved);
});
