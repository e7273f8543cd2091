// A landing page whose headline types itself, beside a form that is emptied and types out its thanks.
import Typed from 'typed.js';
import { post, show } from './page.js';

show('<h1><span></span></h1><form><input placeholder="Your town"></form><p id="thanks"></p>');
const strings = ['Fresh bread at your door before the day begins.', 'Baked through the night, two streets away.'];
globalThis.headline = new Typed('h1 span', { strings, typeSpeed: 20, loop: true });
document.forms[0].onsubmit = async (event) => {
  event.preventDefault();
  await post('/subscribe', { town: event.target[0].value });
  event.target.reset();
  globalThis.thanks = new Typed('#thanks', {
    strings: ['Thank you. We will write when we deliver there.'],
    typeSpeed: 15,
  });
};
