/** Asks the endpoint in the page's query, shows the answer, and leaves the record in `window.record`. */
export async function measure(gauge) {
  gauge.onRecord((record) => (window.record = record));
  await gauge.ready;
  const response = await fetch(new URLSearchParams(location.search).get('endpoint'), { method: 'POST' });
  const paragraph = document.getElementById('answer');
  for await (const text of response.body.pipeThrough(new TextDecoderStream())) paragraph.append(text);
}
