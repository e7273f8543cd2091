// A Markdown editor whose preview the server renders at each key.
import EasyMDE from 'easymde';
import css from 'easymde/dist/easymde.min.css';
import { post, show } from './page.js';

show('<textarea></textarea>', css);
function previewRender(text, preview) {
  post('/preview', { text }).then(async (response) => (preview.innerHTML = await response.text()));
  return null;
}
new EasyMDE({
  autoDownloadFontAwesome: false,
  spellChecker: false,
  sideBySideFullscreen: false,
  previewRender,
}).toggleSideBySide();
