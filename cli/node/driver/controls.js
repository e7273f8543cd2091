// Tells a chat's text box, send button and Stop button from a page's other controls. These functions run in the page, so each
// stands alone. They go by roles, labels and layout, and know no app.

export const TEXT_BOXES =
  'textarea, input:is(:not([type]), [type=text], [type=search]), [contenteditable]:not([contenteditable=false])';

/**
 * How much each element looks like the place for a prompt. Under 0 it is none.
 * @param {any[]} boxes
 */
export function rateBoxes(boxes) {
  const CHAT = /messag|\bask|chat|prompt|question|\bsend|\bsay|reply|\btype|\bhelp|\btalk|compos/;
  const OTHER =
    /search|filter|e-?mail|user ?name|log ?in|sign ?in|password|api.?key|\burl\b|system|instruction|\btitle|your name|coupon|newsletter/;
  return boxes.map((box) => {
    const { width, height, bottom, right, left } = box.getBoundingClientRect();
    const hidden = !box.checkVisibility({ visibilityProperty: true }) || box.closest('[aria-hidden=true], [inert]');
    if (hidden || width < 40 || height < 8 || right < 0 || left > innerWidth) return { score: -1, usable: false };
    const label = (box.getAttribute('aria-labelledby') ?? '')
      .split(' ')
      .map((/** @type {string} */ id) => box.getRootNode().getElementById(id));
    const words = [
      ...['placeholder', 'aria-label', 'aria-placeholder', 'data-placeholder', 'name', 'id', 'autocomplete'].map(
        (name) => box.getAttribute(name),
      ),
      ...[...(box.labels ?? []), ...label].map((element) => element?.textContent.slice(0, 80)),
    ]
      .join(' ')
      .toLowerCase();
    const isLine = box.localName === 'input';
    const isOther = OTHER.test(words) || box.type === 'search' || box.closest('[role=search], search');
    const isChat = CHAT.test(words);
    if (isLine && (box.form?.querySelector('[type=password]') || (isOther && !/\bask|prompt|question/.test(words)))) {
      return { score: -1, usable: false };
    }
    const score =
      6 +
      (isLine ? 0 : 3) +
      (isChat ? 4 : 0) +
      (box.getRootNode().activeElement === box ? 2 : 0) +
      3 * Math.min(1, width / innerWidth) +
      2 * Math.min(1, bottom / innerHeight) -
      (isOther ? 6 : 0) -
      (box.closest('nav, aside, header') ? 2 : 0) -
      (box.getAttribute('role') === 'combobox' ? 2 : 0) -
      ((box.value ?? box.textContent).trim() ? 2 : 0);
    const usable = !box.disabled && !box.readOnly && box.getAttribute('aria-disabled') !== 'true';
    // A box that only shows output is never enabled. A chat's may be, once the app is ready.
    return { score: usable || isChat ? score : -1, usable, isPlain: isLine && !isChat };
  });
}

/**
 * The button that most likely sends what is in the box, or null.
 * @param {any} box
 */
export function sendButtonOf(box) {
  const SENDS = /send|submit|\bask\b|\bgo\b|\brun\b|generate|arrow.?up|paper.?plane|[➤➔→↑⏎]/;
  const OTHER =
    /attach|upload|file|\bmic|voice|record|dictat|clear|stop|cancel|delete|remove|reset|retry|undo|\bnew\b|setting|menu|copy|feedback|flag|log ?out|sign ?out/;
  /** Further out, only a button that says that it sends is believed. */
  const NEAR_LEVELS = 4;
  /** @type {(root: any) => any[]} */
  const within = (root) =>
    [root.shadowRoot, root]
      .flatMap((tree) => [...(tree?.querySelectorAll('*') ?? [])])
      .flatMap((element) => (element.shadowRoot ? [element, ...within(element.shadowRoot)] : [element]));
  /** @param {any} button */
  const wordsOf = (button) =>
    [
      button.textContent,
      button.value,
      ...['aria-label', 'title', 'id', 'class', 'data-testid'].map((name) => button.getAttribute(name)),
    ]
      .join(' ')
      .toLowerCase();

  let guess = null;
  for (let level = 0, around = box; (around = around.parentNode ?? around.host); level++) {
    const buttons = within(around).filter(
      (element) =>
        element.matches('button, [role=button], input[type=submit]') && element.checkVisibility() && !element.disabled,
    );
    const named = buttons.findLast(
      (button) => SENDS.test(wordsOf(button)) && !OTHER.test(`${button.ariaLabel} ${button.textContent}`.toLowerCase()),
    );
    if (named) return named;
    if (level < NEAR_LEVELS) guess ??= buttons.findLast((button) => !OTHER.test(wordsOf(button))) ?? null;
    else if (guess) break;
  }
  return guess;
}

/**
 * The index of the button that most likely stops an answer, or -1.
 * @param {any[]} buttons
 */
export function stopButtonOf(buttons) {
  const STOPS = /stop|abort|interrupt|cancel|[■⏹]/;
  const OTHER = /record|dictat|voice|\bmic|speak|upload/;
  return buttons.findLastIndex((button) => {
    const labels = [button, ...button.querySelectorAll('*')].flatMap((element) =>
      ['aria-label', 'title', 'id', 'class', 'data-testid'].map((name) => element.getAttribute(name)),
    );
    const words = [button.textContent, ...labels].join(' ').toLowerCase();
    return !button.disabled && STOPS.test(words) && !OTHER.test(words);
  });
}
