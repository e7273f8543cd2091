// Pages that show an answer in part, in another place, or beside other text, and users who interrupt.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { ENGINES } from '../support/browser.js';
import { assertFirstSeen, assertSeen, findings, pieces, scenePage } from '../support/screen.js';
import { chatStream, paced, sse, words } from '../support/streams.js';
import { useBrowser } from '../support/suite.js';

const ANSWER = 'The tide comes in twice a day. It follows the Moon, which pulls on both sides of the Earth.';
const stream = (deltas = pieces(ANSWER), pace) => chatStream(deltas, { start: 40, gap: 12, ...pace });
const blames = (record) => findings(record).filter((kind) => ['render-lag', 'not-all-shown'].includes(kind));

const continues =
  ({ shown }) =>
  (_, delta) =>
    shown(log.firstChild.appendData(delta));
const inFrame = async ({ add, shown }) => {
  const frame = add('<iframe srcdoc="<p></p>" width="600"></iframe>');
  await new Promise((resolve) => (frame.onload = resolve));
  return (text) => shown((frame.contentDocument.querySelector('p').textContent = text));
};

const SEEN = {
  'continues an answer inside a word': {
    html: '<p id="log">The water is pulled by gravi</p>',
    streams: [stream(pieces('tation, and so the tide comes in twice a day.'), { gap: 1 })],
    app: continues,
    // A word's end alone could be anything, so the first frame may be a later one.
    check: ({ record }) => assert.equal(record.visibility, 'seen'),
  },
  'continues an answer in Japanese': {
    html: '<p id="log">潮の満ち引きは月の</p>',
    streams: [stream('引力によって起こり、一日に二回くり返されます。'.match(/.{1,3}/g))],
    app: continues,
  },
  'renders into an iframe of the same origin': { app: inFrame },
  'renders into an iframe that it makes for the first text': {
    app: ({ add, shown }) => {
      let frame;
      return (text) =>
        shown(((frame ??= add('<iframe width="600"></iframe>')).contentDocument.body.textContent = text));
    },
    check: ({ record }) => assert.equal(record.visibility, 'seen'),
  },
  'shows only the values of JSON': {
    streams: [stream(JSON.stringify({ title: 'Tides of the sea', summary: ANSWER }).match(/.{1,6}/g))],
    app: ({ add, shown }) => {
      const card = add('<div></div>');
      return (text) => {
        const html = [...text.matchAll(/:"([^"]+)/g)].map(([, value]) => `<p>${value}</p>`).join('');
        if (html !== card.innerHTML) shown((card.innerHTML = html));
      };
    },
    check: assertFirstSeen,
  },
  'draws a closing citation as a chip': {
    streams: [stream([...pieces(ANSWER), '【4:0†source】'])],
    app: ({ add, shown }) => {
      const answer = add('<p></p>');
      return (text) => shown((answer.innerHTML = text.replace(/【.*】/, '<button>NOAA</button>')));
    },
    check: assertFirstSeen,
  },
  'draws a closing diagram as a picture': {
    streams: [stream(pieces(`${ANSWER}\n\n\`\`\`mermaid\ngraph TD\n  Moon --> Tide\n  Sun --> Tide\n\`\`\``))],
    app: ({ add, shown }) => {
      const answer = add('<div></div>');
      return (text) =>
        shown((answer.innerHTML = text.replace(/`.*/s, '<svg width="80" height="80"><circle r="40"/></svg>')));
    },
    check: assertFirstSeen,
  },
};

for (const engine of ENGINES) {
  describe(`in ${engine}`, () => {
    const context = useBrowser(engine);
    const play = async (scene) => (await playAll(scene))[0];
    async function playAll(scene) {
      const { server, browser } = context;
      const url = scenePage(server, await server.bundle('screen/chat.js'), { streams: [stream()], ...scene });
      const page = await browser.open(url);
      return page.evaluate(() => run()).finally(page.close);
    }

    for (const [name, { check = assertSeen, ...scene }] of Object.entries(SEEN)) {
      test(`a page that ${name}`, async () => {
        const result = await play(scene);
        check(result);
        assert.ok(!findings(result.record).includes('not-all-shown'));
      });
    }

    test('an iframe that is not displayed shows nothing', async () => {
      const { record } = await play({ html: '<style>iframe { display: none }</style>', app: inFrame });
      assert.equal(record.visibility, 'not-found');
    });

    test('a page that shows another chat for a while is not blamed', async () => {
      const app = ({ add, shown }) => {
        const main = add('<main></main>');
        let count = 0;
        return (text) =>
          shown((main.innerHTML = ++count > 20 && count < 80 ? '<p>Another chat</p>' : `<p>${text}</p>`));
      };
      const result = await play({ app, streams: [stream(words(100), { gap: 20 })] });
      assertFirstSeen(result);
      assert.deepEqual(blames(result.record), []);
    });

    test('the same answer in two columns, one late and redrawn on a timer, is seen in both', async () => {
      const app = ({ add, shown, index }) => {
        const column = add('<div></div>');
        let latest = '';
        const draw = () => latest !== column.textContent && shown((column.innerHTML = `<p>${latest}</p>`));
        setInterval(draw, 300);
        return (text) => (latest = text) && index === 0 && draw();
      };
      const results = await playAll({ app, streams: [40, 500].map((start) => stream(words(60), { start, gap: 20 })) });
      results.forEach(assertFirstSeen);
    });

    test('a chat that is cleared and gets the same answer again leaves each record its own', async () => {
      const app = ({ add, shown, index }) => {
        window.log ??= add('<main></main>');
        let [bubble, count] = [undefined, 0];
        const cleared = new Promise((resolve) => index && (window.askAgain = resolve));
        const answer = (text) => {
          if (index === 0 && ++count === 30) askAgain(log.replaceChildren());
          if (count < 30) shown(((bubble ??= add('<p></p>', log)).textContent = text));
        };
        return { answer, start: () => index && cleared };
      };
      const [old, again] = await playAll({ app, streams: [0, 1].map(() => stream(words(80), { gap: 20 })) });
      assertSeen(again);
      assertFirstSeen(old);
      assert.ok(old.record.timeline.visible.at(-1)[1] <= words(30).join('').length);
      assert.deepEqual(blames(old.record), []);
    });

    test('events that each hold all the HTML so far are not added up', async () => {
      const deltas = words(50);
      const html = (count) => `<p><b>${deltas[0]}</b>${deltas.slice(1, count).join('')}</p>`;
      const app = ({ add, shown }) => {
        const answer = add('<div></div>');
        const request = async (url) => {
          const reader = (await fetch(url, { method: 'POST', body: '{}' })).body
            .pipeThrough(new TextDecoderStream())
            .getReader();
          for (let body = '', read; !(read = await reader.read()).done;) {
            shown((answer.innerHTML = [...(body += read.value).matchAll(/data: (.*)\n/g)].at(-1)?.[1] ?? ''));
          }
        };
        return { request };
      };
      const steps = paced(
        deltas.map((_, index) => sse(html(index + 1))),
        { start: 40 },
      );
      const { record } = await play({ app, streams: [{ steps }] });
      assert.deepEqual([record.visibility, record.answer_words], ['seen', 50]);
      assert.ok(record.answer_tokens < 65, `${record.answer_tokens} tokens`);
    });

    test("a router's words, which the page leaves out, are not the answer", async () => {
      const says = (node) => (content) =>
        sse([{ type: 'AIMessageChunk', id: node, content }, { langgraph_node: node }], 'messages');
      const steps = [
        ...paced(words(20, 7).map(says('router')), { gap: 5 }),
        ...paced(pieces(ANSWER).map(says('agent')), { start: 600 }),
      ];
      const app = ({ add, shown }) => {
        const answer = add('<p></p>');
        const request = async (url) => {
          const reader = (await fetch(url, { method: 'POST', body: '{}' })).body
            .pipeThrough(new TextDecoderStream())
            .getReader();
          for (let body = '', read; !(read = await reader.read()).done;) {
            const text = [...(body += read.value).matchAll(/"agent","content":"(.*?)"/g)]
              .map(([, delta]) => delta)
              .join('');
            if (text !== answer.textContent) shown((answer.textContent = text));
          }
        };
        return { request };
      };
      const result = await play({ app, streams: [{ steps }], options: '{ keepText: true }' });
      assertSeen(result);
      assert.equal(result.record.text.answer, ANSWER);
      assert.ok(result.record.first_answer_ms >= 599);
    });

    test("words in scripts without spaces are the platform's", async () => {
      const texts = [
        'བཀྲ་ཤིས་བདེ་ལེགས། ཁྱེད་རང་སྐུ་གཟུགས་བདེ་པོ་ཡིན་པས།',
        'ሰላም፡ለዓለም፡ሁሉ፡ይሁን።',
        'ខ្ញុំចូលចិត្តអានសៀវភៅ',
        'ຂ້ອຍມັກອ່ານປຶ້ມ',
        'ကျွန်တော်စာအုပ်ဖတ်တယ်',
        'น้ำขึ้นน้ำลงเกิดจากแรงดึงดูดของดวงจันทร์',
      ];
      const urls = texts.map((text) => context.server.stream(stream(text.match(/.{1,4}/g))).url);
      const counts = await context.run(async (urls) => {
        await start();
        const counts = [];
        for (const [index, url] of urls.entries()) {
          const segments = [...new Intl.Segmenter(undefined, { granularity: 'word' }).segment((await chat(url)).text)];
          counts.push([
            (await logged(index + 1))[index].answer_words,
            segments.filter((segment) => segment.isWordLike).length,
          ]);
        }
        return counts;
      }, urls);
      for (const [counted, expected] of counts) assert.ok(counted === expected && expected > 1, JSON.stringify(counts));
    });
  });
}
