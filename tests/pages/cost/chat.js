// A plain chat for the benchmarks. Enter sends the box's text, and `window.answered` resolves with the whole answer.

async function byFetch(url, question, show) {
  const body = JSON.stringify({ model: 'm', stream: true, messages: [{ role: 'user', content: question }] });
  await readLines((await fetch(url, { method: 'POST', body })).body, (line) => {
    const delta = line.startsWith('data: {') && JSON.parse(line.slice(6)).choices[0]?.delta.content;
    if (delta) show(delta);
  });
}

const bySocket = (socket, question, show) =>
  new Promise((resolve) => {
    socket.onmessage = ({ data }) => {
      const [kind, delta] = JSON.parse(data).op;
      if (kind === 'done') resolve();
      else show(delta);
    };
    socket.send(JSON.stringify({ said: question }));
  });

/** `mount` takes an answer's element, and gives the function that shows the text so far in it. */
window.openChat = (url, mount) => {
  const [thread, box] = document.querySelectorAll('main, textarea');
  const socket = url.startsWith('ws') && new WebSocket(url);
  const add = (tag) => thread.appendChild(document.createElement(tag));

  async function ask(question) {
    add('p').textContent = question;
    Object.assign(box, { value: '', disabled: true });
    const render = mount(add('div'));
    let text = '';
    await (socket ? bySocket : byFetch)(socket || url, question, (delta) => render((text += delta)));
    box.disabled = false;
    return text;
  }

  box.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter') return;
    event.preventDefault();
    window.answered = ask(box.value);
  });
};
