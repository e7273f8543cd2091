// A comment form, answered with Turbo Streams that add the comment and a notice.
import '@hotwired/turbo';
import { show } from './page.js';

show('<div id="comments"></div><form method="post" action="/comments"><input name="message"></form>');
addEventListener('turbo:submit-end', (event) => event.target.reset());
