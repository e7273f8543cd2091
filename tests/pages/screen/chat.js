// The app of the screen tests: it asks, reads the stream, and leaves the showing to each test.

import { bracket } from './bracket.js';

async function readDeltas(response, take) {
  const reader = response.body.getReader();
  const decoder = new TextDecoder();
  let rest = '';
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const events = (rest + decoder.decode(read.value, { stream: true })).split('\n\n');
    rest = events.pop();
    for (const event of events)
      if (event.startsWith('data: {')) take(JSON.parse(event.slice(6)).choices[0]?.delta ?? {});
  }
}

const add = (html, parent = document.body) => {
  parent.insertAdjacentHTML('beforeend', html);
  return parent.lastElementChild;
};

const block = (ms) => {
  for (const until = performance.now() + ms; performance.now() < until;);
};

/**
 * Asks each URL at once. `app` is called for each with the tools below, before the request, and returns the
 * function that shows `(text so far, delta)`, or `{ answer, reasoning, end, start, request }`. It calls `shown`
 * whenever it makes more of the answer visible.
 */
window.chat = async (app, { urls, options, prompt = 'Tell me something.' }) => {
  const errors = [];
  addEventListener('error', (event) => errors.push(event.message));
  addEventListener('unhandledrejection', (event) => errors.push(String(event.reason)));
  const gauge = window.streamgauge?.install(options);
  await gauge?.ready;
  const ask = async (url, index) => {
    const moments = [];
    const shown = () => void moments.push(bracket());
    const made = await app({ add, block, shown, index, gauge });
    const handlers = typeof made === 'function' ? { answer: made } : made;
    const isOurs = (record) => record.endpoint === url || urls.length === 1;
    const recorded = gauge && new Promise((resolve) => gauge.onRecord((record) => isOurs(record) && resolve(record)));
    await handlers.start?.();

    const body = JSON.stringify({ model: 'test-model', stream: true, messages: [{ role: 'user', content: prompt }] });
    let [text, reasoning] = ['', ''];
    const take = (delta) => {
      if (delta.reasoning_content) handlers.reasoning?.((reasoning += delta.reasoning_content));
      if (delta.content) handlers.answer((text += delta.content), delta.content);
    };
    const request = handlers.request ?? (async () => readDeltas(await fetch(url, { method: 'POST', body }), take));
    const before = performance.now();
    const reading = request(url, take);
    const zero = { from: before, to: performance.now() };
    await reading;
    handlers.end?.(text);

    const record = await recorded;
    const recordedAt = performance.now() - before;
    const since = (moment) => moment && { from: moment.from - zero.to, to: moment.to - zero.from };
    const all = (await Promise.all(moments)).map(since);
    const epoch = performance.timeOrigin + before;
    return { record, recordedAt, moments: all, first: all[0], last: all.at(-1), epoch, errors };
  };
  return Promise.all(urls.map(ask));
};
