// A chat whose turn may take several requests: it runs the model's tool calls itself, and waits out a 429.
// The form's `data-api` names its backend. With ?ask= in its address, it asks that as it loads.

const TOOL_MS = 2500;
const form = document.querySelector('form');
const add = (tag) => document.querySelector('main').appendChild(document.createElement(tag));
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

async function ask(content) {
  add('h2').append(content);
  const messages = [{ role: 'user', content }];
  for (let wantsMore = true; wantsMore;) {
    const body = JSON.stringify({ stream: true, messages });
    const response = await fetch(form.dataset.api, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body,
    });
    if (response.status === 429) {
      await response.text();
      await pause(1000 * response.headers.get('retry-after'));
      continue;
    }
    const paragraph = add('p');
    wantsMore = false;
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
      for (const line of text.split('\n').filter((one) => one.startsWith('data: {'))) {
        const delta = JSON.parse(line.slice('data: '.length)).choices[0]?.delta;
        paragraph.append(delta?.content ?? '');
        wantsMore ||= Boolean(delta?.tool_calls);
      }
    }
    if (!wantsMore) return;
    await pause(TOOL_MS);
    messages.push({ role: 'tool', tool_call_id: 'call_1', content: 'Sunny' });
  }
}

const asked = new URLSearchParams(location.search).get('ask');
if (asked) ask(asked);
if (!form.hasAttribute('action')) {
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    ask(form.elements.ask.value);
    form.reset();
  });
}
