// A Vue app, and JSON lines.
import { createChat } from '../n8n/package/dist/chat.bundle.es.js';
import styles from '../n8n/package/dist/style.css';

document.head.append(Object.assign(document.createElement('style'), { textContent: styles }));
const target = document.body.appendChild(document.createElement('div'));
target.style.height = '95vh';
createChat({
  target,
  webhookUrl: '/webhook/chat',
  mode: 'fullscreen',
  enableStreaming: true,
  loadPreviousSession: false,
});
