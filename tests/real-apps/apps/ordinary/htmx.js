// A form that starts a job, whose steps come as server-sent events.
import htmx from 'htmx.org';
import 'htmx-ext-sse';
import { show } from './page.js';

show(
  '<form hx-post="/jobs" hx-target="#job" hx-on::after-request="this.reset()"><input name="name"></form><div id="job"></div>',
);
htmx.process(document.body);
