// A chat between people over Socket.IO, with a line that says who is typing.
import { io } from 'socket.io-client';
import { show } from './page.js';

show('<ul></ul><p id="typing"></p><form><input></form>');
const socket = io();
socket.on('typing', (text) => (document.querySelector('#typing').textContent = text));
socket.on(
  'message',
  (text) => (document.querySelector('ul').appendChild(document.createElement('li')).textContent = text),
);
document.forms[0].onsubmit = (event) => {
  event.preventDefault();
  socket.emit('message', event.target[0].value);
  event.target.reset();
};
