// Talks to the demo server, and hands it the page's own query as its settings.

const form = document.querySelector('form');

form.addEventListener('submit', async (event) => {
  event.preventDefault();
  const messages = [{ role: 'user', content: form.elements.prompt.value }];
  const response = await fetch(`/v1/chat/completions${location.search}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ stream: true, messages }),
  });
  let unfinished = '';
  for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
    const lines = (unfinished + text).split('\n');
    unfinished = lines.pop();
    for (const line of lines.filter((line) => line.startsWith('data: {'))) {
      document.querySelector('p').append(JSON.parse(line.slice('data: '.length)).choices[0]?.delta.content ?? '');
    }
  }
});
