// A chat that knows nothing of streamgauge. The form's action is its backend.

export async function stream(url, prompt, thread) {
  const [question, answer] = [document.createElement('h2'), document.createElement('p')];
  question.append(prompt);
  answer.style.cssText = 'color: #f0f; font: 900 32px sans-serif';
  thread.append(question, answer);
  const response = await fetch(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ stream: true, messages: [{ role: 'user', content: prompt }] }),
  });
  let unfinished = '';
  for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
    const lines = (unfinished + text).split('\n');
    unfinished = lines.pop();
    for (const line of lines.filter((line) => line.startsWith('data: {'))) {
      answer.append(JSON.parse(line.slice('data: '.length)).choices[0]?.delta.content ?? '');
    }
  }
}

const form = document.querySelector('form[action]');
form?.addEventListener('submit', (event) => {
  event.preventDefault();
  stream(form.action, form.elements.text.value, document.querySelector('main'));
  form.reset();
});
