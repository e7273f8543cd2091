// The screen's clock in all engines, against the moments at which each page makes its text visible.

import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { ENGINES, launch } from '../support/browser.js';
import {
  assertFirstSeen,
  assertNotFound,
  assertSeen,
  assertWithin,
  findings,
  pieces,
  reasoned,
  scenePage,
} from '../support/screen.js';
import { startServer } from '../support/server.js';
import { STACKS, stackPage } from '../support/stacks.js';
import { chatStream, words } from '../support/streams.js';

const server = await startServer();
after(() => server.close());
const chatScript = await server.bundle('screen/chat.js');
const markdown = await server.bundle('screen/markdown.js');

const ANSWER = 'The tide comes in twice a day. It follows the Moon, which pulls on both sides of the Earth.';
const stream = (deltas = pieces(ANSWER), pace) => chatStream(deltas, { start: 40, gap: 12, ...pace });
const SCREEN_READER_ONLY = 'position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(0,0,0,0)';

const plain = ({ add, shown }) => {
  const answer = add('<p></p>');
  return (text) => shown((answer.textContent = text));
};

/** Any decoy in `#decoy` is handed each text at once; the answer follows 150 ms later. */
const late = ({ add, shown }) => {
  const answer = add('<p></p>');
  return (text) => {
    window.decoy?.(text);
    setTimeout(() => shown((answer.textContent = text)), 150);
  };
};

const rendersMarkdown = ({ add, shown }) => {
  const answer = add('<div></div>');
  return (text) => {
    const before = answer.textContent.trim();
    answer.innerHTML = marked.parse(text);
    if (answer.textContent.trim() !== before) shown();
  };
};

const decoy = (html, update) => `${html}<script>window.decoy = ${update};</script>`;

/** Scenes whose first and last moments are the page's own. */
const SEEN = {
  'sets textContent': { app: plain },
  'appends a text node for each delta': {
    app: ({ add, shown }) => {
      const answer = add('<p>Assistant: </p>');
      return (_, delta) => shown(answer.append(delta));
    },
  },
  'keeps a whole transcript in one text node': {
    html: `<pre id="log">You: why?\nBot: ${ANSWER}\nYou: again?\nBot: </pre>`,
    app:
      ({ shown }) =>
      (_, delta) =>
        shown(log.firstChild.appendData(delta)),
  },
  'renders in its own animation frame': {
    app: ({ add, shown }) => {
      const answer = add('<p></p>');
      return (text) => requestAnimationFrame(() => shown((answer.textContent = text)));
    },
  },
  'rebuilds its Markdown on every delta': {
    script: markdown,
    streams: [
      stream(
        `**Tides** come *twice* a day:\n\n1. High\n2. Low\n\nSee [the table](https://example.com/t) for times.`.match(
          /[^]{1,4}/g,
        ),
      ),
    ],
    app: rendersMarkdown,
  },
  'remounts the whole list, with an older equal answer, on every delta': {
    html: `<main id="list"><div><p>${ANSWER}</p></div></main>`,
    app: ({ shown }) => {
      const older = list.innerHTML;
      let due = '';
      const render = () => (list.innerHTML = `${older}<div><p>${due}</p><button>Copy</button></div>`);
      return (text) => {
        render();
        setTimeout(() => shown(render((due = text))), 150);
      };
    },
  },
  'shows a spinner and a counter': {
    html: decoy('<p id="dots"></p><p id="count">0</p>', () => {
      dots.textContent = '.'.repeat((++count.textContent % 3) + 1);
    }),
    streams: [stream(pieces('1 tide comes in twice a day. It follows the Moon.'))],
    app: late,
  },
  'shows the prompt, which the answer repeats, with the first delta': {
    prompt: ANSWER,
    html: decoy(`<p id="bubble" title="${ANSWER}"></p>`, () => (bubble.textContent = bubble.title)),
    app: late,
  },
  'rebuilds a thinking panel that drafts the answer': {
    streams: [reasoned(pieces(ANSWER), pieces(ANSWER), { start: 40, gap: 10 })],
    app: ({ add, shown }) => {
      const [panel, answer] = [add('<aside></aside>'), add('<p></p>')];
      let draft;
      const think = () => (panel.innerHTML = `<p>${draft}</p>`);
      return {
        reasoning: (text) => think((draft = text)),
        answer: (text) => think() && setTimeout(() => shown((answer.textContent = text)), 150),
      };
    },
  },
  'renders an older one-word answer again': {
    html: decoy('<div id="older"><p>Yes</p></div>', () => (older.innerHTML = '<p>Yes</p>')),
    streams: [stream(['Yes'])],
    app: late,
  },
  'echoes the answer in an element marked to be ignored': {
    html: decoy('<div data-streamgauge-ignore><p id="echo"></p></div>', (text) => (echo.textContent = text)),
    app: late,
  },
  'keeps a copy for screen readers': {
    html: decoy(`<p id="copy" style="${SCREEN_READER_ONLY}"></p>`, (text) => (copy.textContent = text)),
    app: late,
  },
  'keeps a copy off the left edge': {
    html: decoy('<p id="copy" style="position:absolute;left:-9999px"></p>', (text) => (copy.textContent = text)),
    app: late,
  },
  'reuses the node of the previous answer': {
    html: '<p id="answer">The tide is out for now, and will be for some hours.</p>',
    app:
      ({ shown }) =>
      (text) =>
        shown((answer.firstChild.data = text)),
  },
  'swaps in highlighted code and a Copy button afterwards': {
    script: markdown,
    streams: [stream(pieces('Run this:\n\n```js\nconst tide = high(moon) + 2;\nconsole.log(tide);\n```'))],
    app: ({ add, shown }) => {
      const answer = add('<div></div>');
      const highlight = () => {
        hljs.highlightElement(answer.querySelector('code'));
        answer.querySelector('pre').insertAdjacentHTML('afterbegin', '<button>Copy</button>');
      };
      return {
        answer(text) {
          const before = answer.textContent.trim();
          answer.innerHTML = marked.parse(text);
          if (answer.textContent.trim() !== before) shown();
        },
        end: () => setTimeout(highlight, 80),
      };
    },
  },
  'moves the answer to another element half way': {
    html: '<div id="done"></div><div id="live"></div>',
    app:
      ({ shown }) =>
      (text) => {
        const [into, other] = text.length < 50 ? [live, done] : [done, live];
        other.replaceChildren();
        shown((into.innerHTML = `<p>${text}</p>`));
      },
  },
  'attaches an open shadow root at the first delta': {
    app: ({ add, shown }) => {
      const host = add('<div></div>');
      return (text) => shown(((host.shadowRoot ?? host.attachShadow({ mode: 'open' })).textContent = text));
    },
  },
  'adds nested shadow roots some time after the first delta': {
    app: ({ add, shown }) => {
      const nest = (parent) => parent.appendChild(document.createElement('div')).attachShadow({ mode: 'open' });
      const list = add('<div></div>');
      let root;
      return (text) => setTimeout(() => shown(((root ??= nest(nest(list))).innerHTML = `<p>${text}</p>`)), 150);
    },
  },
  'lets the answer run past the end of a scrolling box': {
    html: `<div style="height:60px;overflow:hidden">
      <div style="height:100%;overflow:auto"><pre id="answer"></pre></div></div>`,
    streams: [stream(pieces(ANSWER).map((piece) => `${piece}\n`))],
    app:
      ({ shown }) =>
      (text) =>
        shown((answer.textContent = text)),
  },
  'skips the rendering of blocks that are out of view': {
    html: `<style>pre { margin-top: 5000px; overflow: hidden; content-visibility: auto; contain-intrinsic-size: 20px }
      </style><p id="opening"></p><pre id="rest"></pre>`,
    app:
      ({ shown }) =>
      (text) => {
        opening.textContent = text.slice(0, 30);
        shown((rest.textContent = text.slice(30).replaceAll(' ', '\n')));
      },
  },
  'is scrolled away from the answer by its user': {
    app: ({ add, shown }) => {
      const answer = add('<p></p>');
      add('<div style="height:5000px"></div>');
      return (text) => {
        if (!answer.textContent)
          requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(() => scrollTo(0, 4000))));
        shown((answer.textContent = text));
      };
    },
  },
  'cuts its text out of a gradient': {
    html: '<style>p { color: transparent; background: linear-gradient(red, blue); background-clip: text }</style>',
    app: plain,
  },
  'blocks its thread for longer than the watcher waits': {
    streams: [stream([ANSWER])],
    app: ({ add, block, shown }) => ({
      answer() {},
      end: (text) => setTimeout(() => shown(block(2100), add(`<p>${text}</p>`)), 50),
    }),
  },
  'shows an answer of 6,000 nodes in one piece': {
    script: markdown,
    streams: [stream([`${ANSWER} **Twice**, _daily_.\n\n`.repeat(800)])],
    app: rendersMarkdown,
  },
  'rewrites the text, and names its answerRoot': {
    options: `{ answerRoot: '.answer' }`,
    html: '<p class="answer">An older answer</p>',
    app: ({ add, shown }) => {
      const answer = add('<p class="answer">Thinking</p>');
      const cipher = (text) => text.replace(/[a-z]/gi, (letter) => String.fromCharCode(letter.charCodeAt(0) + 0x3d0));
      return (text) => setTimeout(() => shown((answer.textContent = cipher(text))), 150);
    },
  },
  'names a closed shadow root as its answerRoot': {
    options: '{ answerRoot: () => window.root }',
    html: decoy('<p id="echo"></p>', (text) => (echo.textContent = text)),
    app: ({ add, shown }) => {
      window.root = add('<div></div>').attachShadow({ mode: 'closed' });
      return (text) => decoy(text) && setTimeout(() => shown((root.textContent = text)), 150);
    },
  },
};

const BEGINNINGS = {
  'a code fence': ['```', 'py', 'thon', '\n', 'print', '("high', ' tide")', '\n```', '\n\nThat', ' prints it.'],
  'a heading': ['##', ' Tides', '\n\n', 'They', ' follow', ' the', ' Moon.'],
  'a list': ['1', '.', ' High', ' water', '\n2', '.', ' Low', ' water'],
  'a table': ['|', ' Tide', ' |', ' Time', ' |\n', '|--', '|--|\n', '| High', ' | noon', ' |\n\nAll', ' local.'],
  'a link': ['[', 'Tide', ' tables', '](', 'https://', 'example.com', ')', ' has', ' the times.'],
  Japanese: ['潮', 'は', '一日', 'に二回', '満ち', 'ます', '。'],
  Arabic: ['يأتي', ' المد', ' مرتين', ' في', ' اليوم', '.'],
  'only emoji': ['🌊', '🌕', '👩‍🔬', '❤️'],
  'its only word': ['Yes'],
};

/** Ways to hide the answer until a CSS animation ends, with no mutation to say so. */
const VEILS = {
  opacity: 'opacity:0.4',
  visibility: 'visibility:hidden',
  'a transparent colour': 'color:transparent',
  'clip-path': 'clip-path:inset(0 100% 0 0)',
  'a box of no height': 'max-height:0',
};

const NOT_FOUND = {
  'can be matched only once the answer is over': {
    app: ({ add }) => {
      const answer = add('<p></p>');
      return {
        answer: (text) => (answer.textContent = `${text} (typing)`),
        end: (text) => setTimeout(() => (answer.textContent = text), 100),
      };
    },
  },
  'renders into a closed shadow root': {
    app: ({ add }) => {
      const root = add('<div></div>').attachShadow({ mode: 'closed' });
      return (text) => (root.textContent = text);
    },
  },
  'shows only decoys: an older equal answer, and copies below the fold, folded and undisplayed': {
    html: `<div id="older"><p>${ANSWER}</p></div><details><summary>More</summary><p class="copy"></p></details>
      <p class="copy" hidden></p><p class="copy" style="margin-top:5000px"></p>`,
    app: () => (text) => {
      older.replaceChildren(older.firstChild.cloneNode(true));
      for (const copy of document.querySelectorAll('.copy')) copy.textContent = text;
    },
  },
};

for (const engine of ENGINES) {
  describe(`in ${engine}`, () => {
    let browser;
    before(async () => (browser = await launch(engine)));
    after(() => browser.close());

    async function playAll(scene) {
      const page = await browser.open(scenePage(server, chatScript, { streams: [stream()], ...scene }));
      return page.evaluate(() => run()).finally(page.close);
    }
    const play = async (scene) => (await playAll(scene))[0];

    for (const [name, scene] of Object.entries(SEEN)) {
      test(`a page that ${name}`, async () => assertSeen(await play(scene)));
    }

    for (const [name, scene] of Object.entries(NOT_FOUND)) {
      test(`not found on a page that ${name}`, async () => assertNotFound(await play(scene)));
    }

    for (const [name, deltas] of Object.entries(BEGINNINGS)) {
      test(`an answer that starts with ${name}`, async () => {
        const result = await play({ script: markdown, streams: [stream(deltas, { gap: 30 })], app: rendersMarkdown });
        // A list's number is text for a moment, and a busy machine may paint no frame in it.
        if (name === 'a list') result.first.to = result.moments[2].to;
        assertSeen(result);
      });
    }

    // Chromium runs these against pixels.
    for (const [name, { bundle }] of Object.entries(engine === 'chromium' ? {} : STACKS)) {
      test(name, async () => {
        const app = ({ shown }) => {
          const show = mount(answer);
          const textOf = (node) =>
            node instanceof Text ? node.data : [...(node.shadowRoot ?? node).childNodes].map(textOf).join('');
          let before = '';
          const check = () => {
            const text = textOf(answer).trim();
            if (text !== before) shown();
            before = text;
            requestAnimationFrame(check);
          };
          check();
          return show;
        };
        const page = await browser.open(await stackPage(server, chatScript, { bundle, app }));
        assertSeen((await page.evaluate(() => run()).finally(page.close))[0]);
      });
    }

    test('an answer that starts with a formula', async () => {
      const app = ({ add, shown }) => {
        const answer = add('<p></p>');
        return (text) => {
          const [, formula, rest] = text.split('$');
          if (rest !== undefined) shown((answer.innerHTML = katex.renderToString(formula) + rest));
        };
      };
      const html = `<style>.katex-mathml{${SCREEN_READER_ONLY}}</style>`;
      const deltas = ['$\\frac', '{\\alpha}', '{2}$', ' is', ' half', ' the angle.'];
      assertSeen(await play({ script: markdown, html, streams: [stream(deltas, { gap: 80 })], app }));
    });

    for (const [name, veil] of Object.entries(VEILS)) {
      test(`an answer that CSS uncovers from ${name}`, async () => {
        const app = ({ add, shown }) => {
          const answer = add('<p style="overflow:hidden"></p>');
          return (text) => {
            answer.textContent = text;
            answer.className = 'veiled';
            const [animation] = answer.getAnimations();
            const check = () => (animation.playState === 'finished' ? shown() : requestAnimationFrame(check));
            check();
          };
        };
        const html = `<style>@keyframes veil { from, to { ${veil} } } .veiled { animation: veil 250ms }</style>`;
        assertSeen(await play({ html, streams: [stream([ANSWER])], app }));
      });
    }

    test('words that fade in count from half opacity', async () => {
      const app = ({ add, shown }) => {
        const answer = add('<p></p>');
        return (_, delta) => {
          const word = add(`<span>${delta}</span>`, answer);
          const check = () => (getComputedStyle(word).opacity >= 0.5 ? shown() : requestAnimationFrame(check));
          check();
        };
      };
      const html = '<style>@keyframes fade { from { opacity: 0 } } span { animation: fade 400ms linear }</style>';
      const result = await play({ html, app });
      // When frames are scarce the fade's own timing counts, which lies before the page can notice it.
      result.first.from = Math.min(result.first.from, result.record.first_answer_ms + 170);
      assertSeen(result);
    });

    test('text that a widening box uncovers counts as far as it is uncovered', async () => {
      const html = `<style>@keyframes type { from { width: 0 } }
        p { font: 10px monospace; width: 100ch; overflow: hidden; white-space: nowrap;
          animation: type 800ms linear }</style>`;
      const app =
        ({ add }) =>
        (text) =>
          add(`<p>${text}</p>`);
      const { record } = await play({ html, streams: [stream([ANSWER])], app });
      assert.ok(record.last_visible_ms - record.first_answer_ms > 650, `whole at ${record.last_visible_ms}`);
      assert.ok(record.timeline.visible[0][1] < ANSWER.length);
    });

    test('an answer that starts below the fold is seen when it is scrolled to', async () => {
      const app = ({ add, shown }) => {
        const answer = add('<p style="margin-top:5000px"></p>');
        return {
          answer: (text) => (answer.textContent = text),
          end: () => setTimeout(() => shown(answer.scrollIntoView()), 100),
        };
      };
      assertSeen(await play({ app }));
    });

    test('two answers at once that begin alike', async () => {
      const app = ({ add, shown, index }) => {
        const answer = add('<p></p>');
        return (text) => setTimeout(() => shown((answer.textContent = text)), index ? 0 : 300);
      };
      const begin = (ending) => pieces(`Sure, here is what you asked me for: ${ending}`);
      const streams = [stream(begin('the tide comes in twice.')), stream(begin('no moon, no tide.'), { start: 100 })];
      (await playAll({ app, streams })).forEach(assertSeen);
    });

    test('50 answers at once, half of them equal', async () => {
      const streams = Array.from({ length: 50 }, (_, index) => words(12, index % 2 ? 1 : index + 2));
      // HTTP/1.1 would let only six run at once, so these are pushed by hand.
      const page = await browser.open(scenePage(server, chatScript, { app: plain, streams: [] }));
      const results = await page.evaluate(async (answers) => {
        const gauge = streamgauge.install();
        await gauge.ready;
        const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
        const play = async (deltas, index) => {
          const element = document.body.appendChild(document.createElement('div'));
          element.style.font = '8px/8px sans-serif';
          const recorded = new Promise((resolve) => gauge.onRecord((r) => r.model === `m${index}` && resolve(r)));
          const [before, answer, zero] = [performance.now(), gauge.begin({ model: `m${index}` }), performance.now()];
          for (let wait = 0; wait < index % 7; wait++) await frame();
          const moments = [];
          for (const delta of deltas) {
            const from = performance.now() - zero;
            answer.push({ answer: delta });
            element.textContent += delta;
            await frame();
            moments.push(frame().then(() => ({ from, to: performance.now() - before })));
          }
          answer.end();
          return { record: await recorded, first: await moments[0], last: await moments.at(-1), errors: [] };
        };
        return Promise.all(answers.map(play));
      }, streams);
      await page.close();
      results.forEach(assertSeen);
    });

    test('a typewriter keeps the record waiting, and is a render lag', async () => {
      const app = ({ add, shown }) => {
        const answer = add('<p></p>');
        let [received, began] = ['', 0];
        const type = () => {
          const text = received.slice(0, 1 + (performance.now() - began) / 10);
          if (text.trim() !== answer.textContent) shown((answer.textContent = text.trim()));
        };
        return (text) => {
          if (!received) {
            began = performance.now();
            setInterval(type, 10);
          }
          received = text;
        };
      };
      // Chromium types all 1,000 characters; three seconds outlast the watcher's patience as well as ten.
      const text = words(200)
        .join('')
        .slice(0, engine === 'chromium' ? 1000 : 300)
        .trim();
      const result = await play({ app, streams: [stream(text.match(/.{1,50}/g))] });
      assertSeen(result);
      assert.ok(findings(result.record).includes('render-lag'));
      assert.ok(result.record.render_lag_ms.max > text.length * 7);
    });

    test('a page that stops at delta 100 has not shown it all', async () => {
      const app = ({ add, shown }) => {
        const answer = add('<p></p>');
        let count = 0;
        return (text) => ++count <= 100 && shown((answer.textContent = text));
      };
      const result = await play({ app, streams: [stream(words(200), { gap: 2 })] });
      assertFirstSeen(result);
      // The space after the last word counts with it, if it had come by then.
      assert.ok([0, 1].includes(result.record.timeline.visible.at(-1)[1] - words(100).join('').length));
      assert.ok(findings(result.record).includes('not-all-shown'));
    });

    test('a tab that is hidden half way keeps what was seen, and closes without a frame', async () => {
      // A driven browser never hides its tabs, so the page says and does what a hidden one would.
      const app = ({ add, shown }) => {
        const answer = add('<p></p>');
        const hide = () => {
          Object.defineProperties(document, { hidden: { value: true }, visibilityState: { value: 'hidden' } });
          window.requestAnimationFrame = () => 0;
          document.dispatchEvent(new Event('visibilitychange'));
        };
        return (text) => {
          if (!answer.textContent) {
            shown();
            requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(hide)));
          }
          answer.textContent = text;
        };
      };
      const script = stream([ANSWER.slice(0, 30), ANSWER.slice(30)], { gap: 700 });
      const { record, first, recordedAt } = await play({ app, streams: [script] });
      assert.equal(record.visibility, 'hidden-tab');
      assertWithin(record.first_visible_ms, first, 'first_visible_ms');
      assert.equal(record.last_visible_ms, null);
      assert.ok(recordedAt < record.end_ms + 1500);
    });

    test('the figures of the screen follow a stall and a lag that the page imposes', async () => {
      const app = ({ add, shown }) => {
        const answer = add('<p></p>');
        return (text) => setTimeout(() => shown((answer.textContent = text)), text.length > 60 ? 900 : 100);
      };
      const result = await play({ app, streams: [stream(pieces(ANSWER), { gap: 30 })] });
      const { record, moments, first, last } = result;
      assertSeen(result);
      assertWithin(record.first_sentence_ms, { from: moments[6].from, to: moments[7].to }, 'first_sentence_ms');
      const held = pieces(ANSWER).findIndex((_, index, all) => all.slice(0, index + 1).join('').length > 60);
      const stall = { from: moments[held].from - moments[held - 1].to, to: moments[held].to - moments[held - 1].from };
      assert.ok(record.render.stalls >= 1 && record.render.fluidity < 1);
      assertWithin(record.render.gap_max_ms, stall, 'the longest gap');
      assert.ok(
        record.render_lag_ms.p50 >= 98 && record.render_lag_ms.max >= 898,
        JSON.stringify(record.render_lag_ms),
      );
      const unseen = 1 - record.timeline.visible[0][1] / record.answer_chars;
      for (const [rate, count] of [
        ['visible_tps', record.answer_tokens],
        ['visible_wps', record.answer_words],
      ]) {
        const window = (1000 * count * unseen) / record[rate];
        assertWithin(
          window,
          { from: 0.95 * (last.from - first.to), to: 1.05 * (last.to - first.from) },
          `the window of ${rate}`,
        );
      }
    });

    test('style and layout are read only in frames, and nothing runs once the record is final', async () => {
      const spy = () => {
        window.calls = { outside: 0, inside: 0, scheduled: 0, observing: 0 };
        let inFrame = false;
        const wrap = (owner, name, note) => {
          const original = owner[name];
          owner[name] = function (...args) {
            return original.apply(this, note(args) ?? args);
          };
        };
        const read = () => void calls[inFrame ? 'inside' : 'outside']++;
        wrap(window, 'getComputedStyle', read);
        for (const type of [Element, Range]) wrap(type.prototype, 'getBoundingClientRect', read);
        wrap(window, 'requestAnimationFrame', ([callback]) => {
          calls.scheduled++;
          return [() => ((inFrame = true), callback(), (inFrame = false))];
        });
        wrap(MutationObserver.prototype, 'observe', () => void (calls.observing = 1));
        wrap(MutationObserver.prototype, 'disconnect', () => void (calls.observing = 0));
      };
      const app = ({ add }) => {
        const answer = add('<p></p>');
        return (text) => (answer.textContent = text);
      };
      const page = await browser.open(
        scenePage(server, chatScript, { app, html: `<script>(${spy})()</script>`, streams: [stream()] }),
      );
      const [during, idle] = await page.evaluate(async () => {
        await run();
        const before = { ...calls };
        document.body.append('Something else');
        await new Promise((resolve) => setTimeout(resolve, 200));
        return [before, calls];
      });
      await page.close();
      assert.ok(during.inside > 0);
      assert.deepEqual(idle, { ...during, outside: 0, observing: 0 });
    });
  });
}
