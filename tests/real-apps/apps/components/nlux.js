// Bare text over a WebSocket, which the component then types out at its own pace.
import { createAiChat } from '@nlux/core';
import theme from '@nlux/themes/nova.css';

const streamText = (prompt, observer) => {
  const socket = new WebSocket(`ws://${location.host}/`);
  socket.onopen = () => socket.send(prompt);
  socket.onmessage = ({ data }) => observer.next(data);
  socket.onclose = ({ code }) => (code === 1011 ? observer.error(new Error('The model failed.')) : observer.complete());
};

document.head.appendChild(document.createElement('style')).append(theme);
createAiChat()
  .withAdapter({ streamText })
  .withDisplayOptions({ colorScheme: 'light', height: 860 })
  .mount(document.body.appendChild(document.createElement('div')));
