// What the ordinary pages share.

export function show(html, css = '') {
  document.head.append(Object.assign(document.createElement('style'), { textContent: css }));
  document.body.insertAdjacentHTML('beforeend', html);
}

export const post = (path, body) =>
  fetch(path, { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) });

export const connect = (path) => new WebSocket(`ws://${location.host}${path}`);
