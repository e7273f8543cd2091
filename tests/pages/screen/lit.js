import { LitElement, html } from 'lit';
import { unsafeHTML } from 'lit/directives/unsafe-html.js';
import { marked } from 'marked';

class Message extends LitElement {
  static properties = { text: {} };

  render() {
    return html`<article>${unsafeHTML(marked.parse(this.text))}</article>`;
  }
}

class Chat extends LitElement {
  static properties = { answer: {} };

  render() {
    return this.answer ? html`<chat-message .text=${this.answer}></chat-message>` : html``;
  }
}

customElements.define('chat-message', Message);
customElements.define('chat-view', Chat);

window.mount = (element) => {
  const chat = element.appendChild(new Chat());
  return (text) => (chat.answer = text);
};
