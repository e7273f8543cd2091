import { readFile } from 'node:fs/promises';

/** Beside the folder of the bundled command. */
const LIBRARY = new URL('../streamgauge.js', import.meta.url);

/**
 * Runs in the browser, from its own source, so it may use nothing outside itself.
 * @param {typeof import('streamgauge')} streamgauge
 */
function testPath(streamgauge) {
  const [verdict, details, answer, again] = ['h2', '#details', '#answer', 'button'].map(
    (selector) => /** @type {HTMLElement} */ (document.querySelector(selector)),
  );
  /** @type {(tone: string, headline: string, paragraphs: string[]) => void} */
  const say = (tone, headline, paragraphs) => {
    Object.assign(verdict, { className: tone, textContent: headline });
    details.replaceChildren(
      ...paragraphs.map((textContent) => Object.assign(document.createElement('p'), { textContent })),
    );
    again.hidden = tone === '';
  };

  const gauge = streamgauge.install({ match: () => true });
  gauge.onRecord(({ outcome, error, delivery, findings }) => {
    const found = findings.flatMap(({ kind, evidence, advice }) => [`${kind}: ${evidence}`, advice]);
    if (outcome !== 'complete') say('bad', 'The stream failed', [error ?? 'It was cut short.', ...found]);
    else if (delivery === 'buffered') say('bad', 'The stream is buffered on its way to this browser', found);
    else if (delivery === 'smooth') say('good', 'The stream reaches this browser smoothly', found);
    else say('unsure', 'This run could not judge the path', found);
  });

  async function ask() {
    say('', 'Testing…', []);
    answer.textContent = '';
    await gauge.ready;
    const { body } = await fetch(location.href, { method: 'POST', headers: { accept: 'text/event-stream' } });
    const reader = /** @type {ReadableStream} */ (body).pipeThrough(new TextDecoderStream()).getReader();
    let pending = '';
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      const lines = (pending + read.value).split('\n');
      pending = lines.pop() ?? '';
      for (const line of lines.filter((text) => text.startsWith('data: {'))) {
        answer.append(JSON.parse(line.slice('data: '.length)).choices[0].delta.content ?? '');
      }
    }
  }
  const start = () => void ask().catch((error) => say('bad', 'The stream failed', [error.message]));
  again.addEventListener('click', start);
  start();
}

/** One file with its scripts inside, since a proxy may forward nothing but this very path. */
export const testPage = async () => `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>Streaming test</title>
<style>
  :root { color-scheme: light dark; font: 1rem/1.5 system-ui, sans-serif }
  main { max-width: 42rem; margin: 2rem auto; padding: 0 1rem }
  h2, #answer { border-left: 0.3rem solid gray; padding-left: 0.8rem }
  .good { border-color: seagreen } .bad { border-color: crimson } .unsure { border-color: darkorange }
  button { font: inherit; padding: 0.3rem 1rem }
</style>
<main>
  <h1>Streaming test</h1>
  <p>This page tests everything between the server and you: proxies, a CDN, your network and antivirus software.</p>
  <div role="status" data-streamgauge-ignore>
    <h2>The test needs JavaScript, and inline scripts to be allowed</h2>
    <div id="details"></div>
  </div>
  <button hidden>Test again</button>
  <p id="answer"></p>
</main>
<script>${await readFile(LIBRARY, 'utf8')}</script>
<script>(${testPath})(streamgauge)</script>
</html>
`;
