/**
 * The script of `origin`'s page. It is sent as its own source, so it may use nothing outside itself.
 * @param {typeof import('streamgauge')} streamgauge
 */
export function testPath(streamgauge) {
  /** The stream takes 3 s, and no buffer holds it past its end. */
  const LIMIT_SECONDS = 15;
  /** For the record, which follows the stream's end. */
  const GRACE_SECONDS = 10;
  const [verdict, details, result, answer, actions, again, copy, download] =
    'h2 #details #result #answer #actions #again #copy #download'
      .split(' ')
      .map((selector) => /** @type {HTMLElement} */ (document.querySelector(selector)));
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let deadline;

  /** @param {string} text Advice has its code between backticks. */
  function paragraphOf(text) {
    const paragraph = document.createElement('p');
    const code = (/** @type {string} */ textContent) => Object.assign(document.createElement('code'), { textContent });
    paragraph.append(...text.split('`').map((part, index) => (index % 2 ? code(part) : part)));
    return paragraph;
  }

  /** @type {(tone: string, headline: string, paragraphs: string[], figures?: string[]) => void} */
  function say(tone, headline, paragraphs, figures = []) {
    clearTimeout(deadline);
    Object.assign(verdict, { className: tone, textContent: headline });
    details.replaceChildren(...paragraphs.map(paragraphOf));
    result.textContent = [
      ...figures,
      // A query may hold a token.
      `Address: ${location.origin}${location.pathname}`,
      `Time: ${new Date().toISOString()}`,
      `Browser: ${navigator.userAgent}`,
    ].join('\n');
    copy.textContent = 'Copy';
    actions.hidden = result.hidden = tone === '';
  }

  const asText = () => `${[verdict, ...details.children, result].map((part) => part.textContent).join('\n\n')}\n`;
  // `navigator.clipboard` exists only on HTTPS, and this page is often opened before TLS is set up.
  copy.addEventListener('click', () => {
    getSelection()?.selectAllChildren(result);
    copy.textContent = document.execCommand('copy') ? 'Copied' : 'Copying is blocked: use Download';
    getSelection()?.removeAllRanges();
  });
  document.addEventListener('copy', (event) => {
    if (document.activeElement !== copy && getSelection()?.anchorNode !== result) return;
    event.clipboardData?.setData('text/plain', asText());
    event.preventDefault();
  });
  download.addEventListener('click', () => {
    const href = `data:text/plain;charset=utf-8,${encodeURIComponent(asText())}`;
    Object.assign(document.createElement('a'), { href, download: 'streaming-test.txt' }).click();
  });

  /** @param {import('streamgauge').GaugeRecord} record */
  function judge({ outcome, error, delivery, findings, ...record }) {
    const time = (/** @type {number | null | undefined} */ ms) => (ms == null ? 'none' : `${Math.round(ms)} ms`);
    const figures = [
      `Response began: ${time(record.headers_ms)}`,
      `First word arrived: ${time(record.first_answer_ms)}`,
      `Last word arrived: ${time(record.last_answer_ms)}`,
      `Longest gap: ${time(record.arrival?.gap_max_ms)}`,
      `Pieces received: ${record.arrival?.updates ?? 0}`,
    ];
    // This page and the test stream are streamgauge's own, so advice on either is of no use to the reader.
    const found = findings
      .filter(({ where }) => where === 'path')
      .flatMap(({ kind, evidence, advice }) => [`${kind}: ${evidence}`, advice]);
    if (outcome !== 'complete') {
      const timedOut = record.end_ms >= (LIMIT_SECONDS - 1) * 1000;
      const why = timedOut ? `It takes 3 s, and had not ended after ${LIMIT_SECONDS} s.` : error;
      say('bad', 'The stream failed', [why ?? 'It was cut short.', ...found], figures);
    } else if (delivery === 'buffered') say('bad', 'The stream is buffered on its way to this browser', found, figures);
    else if (delivery === 'smooth') say('good', 'The stream reaches this browser smoothly', found, figures);
    else say('unsure', 'This run could not judge the path', ['Keep this tab in view, and test again.'], figures);
  }

  const gauge = streamgauge.install({ match: () => true });
  gauge.onRecord(judge);

  async function showStream() {
    const signal = AbortSignal.timeout(LIMIT_SECONDS * 1000);
    const { body } = await fetch(location.href, { method: 'POST', headers: { accept: 'text/event-stream' }, signal });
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

  async function start() {
    say('', 'Testing…', []);
    answer.textContent = '';
    const giveUp = () => say('unsure', 'The test did not finish', ['No result came in time. Test again.']);
    deadline = setTimeout(giveUp, (LIMIT_SECONDS + GRACE_SECONDS) * 1000);
    if (!(await gauge.ready)) {
      const why = 'It needs WebAssembly, which this browser or a Content-Security-Policy header forbids.';
      return say('unsure', 'The test cannot run here', [why]);
    }
    // A stream that fails has a record too, which says why.
    await showStream().catch(() => {});
  }
  again.addEventListener('click', start);
  void start();
}
