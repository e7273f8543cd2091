// A shared editor, in which another person types after the reader's Enter.
import Quill from 'quill';
import css from 'quill/dist/quill.core.css';
import { connect, show } from './page.js';

show('<div id="editor"></div>', css);
const [editor, socket] = [new Quill('#editor'), connect('/document')];
editor.on('text-change', (change, _, source) => source === 'user' && socket.send(JSON.stringify(change)));
socket.onmessage = ({ data }) => editor.insertText(editor.getLength() - 1, JSON.parse(data).insert, 'api');
