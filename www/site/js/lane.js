// <streamgauge-lane>. The script is small; the site's module and the tokenizer load once a lane is in view.
import { followScheme } from './follow-scheme.js';
import { loadScript } from './load-script.js';
import { ownText } from './own-text.js';

const styles = new CSSStyleSheet();
// @ts-expect-error The build defines it.
styles.replaceSync(STYLES);

class Lane extends HTMLElement {
  static observedAttributes = ['rate', 'delay', 'reasoning', 'burst', 'pause', 'tokens', 'text'];

  #card = Object.assign(document.createElement('div'), { className: 'card lane' });
  #sight = new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && this.#mount());
  /** @type {Promise<{ free(): void } | void> | undefined} */
  #mounted;

  constructor() {
    super();
    const shadow = this.attachShadow({ mode: 'open' });
    shadow.adoptedStyleSheets = [styles];
    // On a page that measures its own chat, a lane is no answer.
    this.#card.dataset.streamgaugeIgnore = '';
    shadow.append(this.#card);
    this.addEventListener('transitionend', () => followScheme(this, this.#card));
  }

  connectedCallback() {
    followScheme(this, this.#card);
    this.#sight.observe(this);
  }

  disconnectedCallback() {
    this.#unmount();
  }

  attributeChangedCallback() {
    this.#unmount();
    if (this.isConnected) this.#sight.observe(this);
  }

  #mount() {
    this.#sight.disconnect();
    const note = Object.assign(document.createElement('p'), { className: 'loading', textContent: 'Loading…' });
    this.#card.replaceChildren(note);
    this.#mounted = loadScript('site.js')
      .then(() => /** @type {any} */ (globalThis).streamgauge.mountLane(this, this.#card, ownText(this)))
      .then(
        (lane) => (note.remove(), lane),
        (error) => {
          const retry = Object.assign(document.createElement('button'), {
            className: 'small',
            textContent: 'Try again',
          });
          retry.addEventListener('click', () => this.#mount());
          note.replaceChildren(`streamgauge-lane: ${error.message} `, retry);
        },
      );
  }

  #unmount() {
    this.#sight.disconnect();
    this.#mounted?.then((lane) => lane?.free());
    this.#mounted = undefined;
  }
}

if (!customElements.get('streamgauge-lane')) customElements.define('streamgauge-lane', Lane);
