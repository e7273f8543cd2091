import { query } from './faults.js';

/** Asks the model, and calls `show` with the answer so far, at most once a frame. */
export async function streamAnswer(question, signal, show) {
  await new Promise((resolve) => setTimeout(resolve, Number(query.get('wait'))));
  let [answer, unfinished, frame] = ['', '', undefined];
  const flush = () => ((frame = undefined), show(answer));
  try {
    const response = await fetch('/api/chat', {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ model: 'simulated', stream: true, messages: [{ role: 'user', content: question }] }),
      signal,
    });
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
      const lines = (unfinished + text).split('\n');
      unfinished = lines.pop();
      for (const line of lines.filter((one) => one.startsWith('data: {'))) {
        answer += JSON.parse(line.slice('data: '.length)).choices[0]?.delta.content ?? '';
      }
      frame ??= requestAnimationFrame(flush);
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  }
  cancelAnimationFrame(frame);
  flush();
}
