// A shell over a socket, which echoes each key and then prints a command's output in uneven pieces.
import { Terminal } from '@xterm/xterm';
import css from '@xterm/xterm/css/xterm.css';
import { connect, show } from './page.js';

show('<div id="shell"></div>', css);
const [terminal, socket] = [new Terminal(), connect('/shell')];
terminal.open(document.querySelector('#shell'));
terminal.onData((keys) => socket.send(keys));
socket.onmessage = ({ data }) => terminal.write(data);
