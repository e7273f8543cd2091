// A web component with an editable element in its shadow root, and server-sent events in its own format.
import 'deep-chat';

const chat = document.createElement('deep-chat');
chat.connect = { url: '/deep-chat', stream: true };
chat.style.cssText = 'width: 760px; height: 860px; font-family: sans-serif';
document.body.append(chat);
