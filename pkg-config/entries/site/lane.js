// <streamgauge-lane>. The script is small; the site's module and the tokenizer load once a lane is in view.
import { loadScript } from './load-script.js';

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
  }

  connectedCallback() {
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
    this.#card.replaceChildren();
    this.#mounted = loadScript('site.js')
      .then(() => /** @type {any} */ (globalThis).streamgauge.mountLane(this, this.#card))
      .catch((error) => this.#card.append(`streamgauge-lane: ${error.message}`));
  }

  #unmount() {
    this.#sight.disconnect();
    this.#mounted?.then((lane) => lane?.free());
    this.#mounted = undefined;
  }
}

if (!customElements.get('streamgauge-lane')) customElements.define('streamgauge-lane', Lane);
