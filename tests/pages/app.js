// What the tests' pages share: a small chat client, and notes of all that reaches the app's error handlers.

window.escaped = [];
addEventListener('error', (event) => escaped.push(`error: ${event.message}`));
addEventListener('unhandledrejection', (event) => escaped.push(`rejection: ${event.reason?.name}`));

window.said = { warn: [], info: [] };
for (const level of ['warn', 'info']) console[level] = (...parts) => said[level].push(parts.join(' '));

window.sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

window.ASK = {
  method: 'POST',
  body: JSON.stringify({
    model: 'asked-model',
    stream: true,
    messages: [{ role: 'user', content: 'A private question' }],
  }),
};

/** Installs the kit and waits for its engine. */
window.start = async (options) => {
  window.gauge = streamgauge.install(options);
  if (!(await gauge.ready)) throw new Error(`The kit did not start: ${said.warn}`);
  return gauge;
};

window.until = async (test) => {
  const deadline = performance.now() + 30_000;
  while (!test()) {
    if (performance.now() > deadline) throw new Error(`Still false: ${test}`);
    await sleep(10);
  }
};

/** The log, once it has this many records. */
window.logged = async (count = 1) => {
  await until(() => gauge.records().length >= count);
  return gauge.records();
};

/** Returns the function that adds text to a new paragraph. */
window.bubble = () => {
  const paragraph = document.body.appendChild(document.createElement('p'));
  return (text) => paragraph.append(text ?? '');
};

/** Calls back with each line of a body. */
window.readLines = async (body, onLine) => {
  const reader = body.getReader();
  const decoder = new TextDecoder();
  let rest = '';
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const lines = (rest + decoder.decode(read.value, { stream: true })).split('\n');
    rest = lines.pop();
    lines.filter(Boolean).forEach(onLine);
  }
};

/** Asks an OpenAI-style endpoint and shows the answer. Returns its text, and when the app got each delta. */
window.chat = async (url, init, send = fetch) => {
  const [show, zero, reply] = [bubble(), performance.now(), { text: '', deltasAt: [] }];
  const response = await send(url, { ...ASK, ...init });
  await readLines(response.body, (line) => {
    const text = line.startsWith('data: {') && JSON.parse(line.slice(6)).choices?.[0]?.delta?.content;
    if (!text) return;
    reply.deltasAt.push(performance.now() - zero);
    reply.text += text;
    show(text);
  });
  return reply;
};
