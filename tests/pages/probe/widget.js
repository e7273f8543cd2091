// A chat in a shadow root, where Enter makes a new line. `data-api` names its backend.
import { stream } from './chat.js';

const host = document.querySelector('#widget');
const root = host.attachShadow({ mode: 'open' });
root.innerHTML = `<main></main>
  <div><button>Attach</button><div contenteditable style="min-height: 2em"></div><button>➤</button><button>Clear</button></div>`;
const box = root.querySelector('[contenteditable]');
root.querySelectorAll('button')[1].addEventListener('click', () => {
  stream(host.dataset.api, box.innerText, root.querySelector('main'));
  box.replaceChildren();
});
