// A chat page whose traits a scene chooses, and which notes when it really sent, got and showed each answer.
// It needs pages/app.js.

import { marked } from 'marked';
import { bracket } from '../screen/bracket.js';
import { CARRIERS } from './carriers.js';

const add = (html, parent = document.body) => {
  const holder = document.createElement('template');
  holder.innerHTML = html;
  return parent.appendChild(holder.content.firstChild);
};

const inShadow = (parent) => add('<div></div>', parent).attachShadow({ mode: 'open' });

const BOXES = {
  textarea: '<textarea aria-label="Message"></textarea>',
  input: '<input aria-label="Message">',
  editable: '<div contenteditable="true" role="textbox" aria-label="Message" style="min-height: 1em"></div>',
};

/** How a page shows that it is answering. Each returns the way to show that it no longer is. */
const SIGNS = {
  stop({ form }) {
    const stop = add('<button type="button" aria-label="Stop generating">■</button>', form);
    return () => stop.remove();
  },
  disabled({ box }) {
    box.disabled = true;
    return () => (box.disabled = false);
  },
  busy({ thread }) {
    thread.setAttribute('aria-busy', 'true');
    return () => thread.setAttribute('aria-busy', 'false');
  },
  none: () => () => {},
};

const type = (box, text) => {
  if (box.isContentEditable) box.innerHTML = text && `<p>${text}</p>`;
  else box.value = text;
  box.dispatchEvent(new InputEvent('input', { bubbles: true, composed: true }));
};

const press = (target, init) =>
  target.dispatchEvent(
    new KeyboardEvent('keydown', {
      key: 'Enter',
      code: 'Enter',
      keyCode: 13,
      bubbles: true,
      composed: true,
      cancelable: true,
      ...init,
    }),
  );

function timed(action) {
  const from = performance.now();
  action();
  return { from, to: performance.now() };
}

/** What a scene may use to build a page of its own. */
window.tools = {
  add,
  inShadow,
  type,
  press,
  markdown: marked.parse,
  connect: (carrier, url, take) => CARRIERS[carrier](url, take, (send) => send()),
};

/**
 * Builds the page and connects. A scene may set:
 * - `box`, `sign`: a key of BOXES (or HTML) and of SIGNS; `shadow`: the box and the thread are each in shadow roots;
 * - `before(chat, prompt)`: runs between the user's action and the request;
 * - `draw(turn, delta)`: shows `turn.text` in `turn.bubble`. It returns false if it will call `turn.shown()` itself;
 * - `on`: what to do with each other kind of message, as `(text, turn, chat)`.
 */
window.openChat = async ({ carrier, url, box = 'textarea', sign = 'stop', shadow, before, draw, on = {} }) => {
  const home = () => (shadow ? inShadow(inShadow(document.body)) : document.body);
  const chat = { thread: add('<main></main>', home()), turns: [] };
  let turn;

  function take(kind, text) {
    const current = turn;
    if (kind !== 'answer') on[kind]?.(text, turn, chat);
    if (kind === 'done') turn.finish();
    if (kind !== 'answer') return;
    // In a later task, since a listener that was added after the app's runs after it.
    setTimeout(() => current.arrivals.push(performance.now()));
    turn.text += text;
    if (!draw) turn.bubble.append(text);
    if (draw?.(turn, text, chat) !== false) turn.shown();
  }

  const sending = (action) => (turn.sent = timed(action));
  const send = await CARRIERS[carrier](url, take, sending);

  /** What the app does on the user's action. */
  chat.send = async (prompt, { echo = true } = {}) => {
    const frames = [];
    const current = (turn = { text: '', arrivals: [], frames, shown: () => void frames.push(bracket()) });
    current.done = new Promise((resolve) => (current.resolve = resolve));
    chat.turns.push(current);
    if (echo) add('<div><b>You</b><p></p></div>', chat.thread).lastChild.append(prompt);
    current.row = add('<div><b>Assistant</b><div style="white-space: pre-wrap"></div></div>', chat.thread);
    current.bubble = current.row.lastChild;
    type(chat.box, '');
    const clearSign = SIGNS[sign](chat);
    current.finish = () => (clearSign(), current.resolve());
    if (before) await before(chat, prompt);
    sending(() => send(prompt));
  };

  /** Builds the composer, in place of any that is there. */
  chat.compose = () => {
    const form = add(`<form>${BOXES[box] ?? box}<button>Send</button></form>`, chat.form?.parentNode ?? home());
    chat.form?.remove();
    Object.assign(chat, { form, box: form.firstChild, button: form.lastChild });
    chat.box.id ||= 'box';
    const submit = (event) => (event.preventDefault(), chat.send(chat.typed));
    form.addEventListener('submit', submit);
    chat.box.addEventListener(
      'keydown',
      (event) => event.key === 'Enter' && !event.shiftKey && !event.isComposing && submit(event),
    );
  };
  chat.compose();

  /** Runs a user's action that makes the app send, and waits for the end of the reply. */
  chat.act = async (action) => {
    const acted = timed(action);
    turn.acted = acted;
    await turn.done;
    await Promise.all(turn.frames);
  };

  chat.ask = async (prompt = 'Tell me about the sea, please.', by = 'enter') => {
    type(chat.box, (chat.typed = prompt));
    chat.box.focus();
    await sleep(50);
    await chat.act(
      { enter: () => press(chat.box), click: () => chat.button.click(), submit: () => chat.form.requestSubmit() }[by],
    );
  };

  chat.truth = () =>
    Promise.all(
      chat.turns.map(async ({ acted, sent, arrivals, frames }) => ({
        acted,
        sent,
        arrivals,
        frames: await Promise.all(frames),
      })),
    );
  return chat;
};
