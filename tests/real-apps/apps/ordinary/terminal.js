// A console whose command is posted, and whose log comes back line by line.
import $ from 'jquery';
import addTerminal from 'jquery.terminal';
import css from 'jquery.terminal/css/jquery.terminal.css';
import { post, show } from './page.js';

addTerminal(window, $);
show('<div id="console" style="height: 500px"></div>', css);
$('#console').terminal(
  async (command, terminal) => {
    const { body } = await post('/run', { command });
    for await (const lines of body.pipeThrough(new TextDecoderStream())) terminal.echo(lines.trimEnd());
  },
  { greetings: 'The build machine' },
);
