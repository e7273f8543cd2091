// A grid whose filter asks the server, and whose rows then load page by page.
import { TabulatorFull } from 'tabulator-tables';
import css from 'tabulator-tables/dist/css/tabulator.css';
import { show } from './page.js';

show('<div id="grid"></div>', css);
globalThis.grid = new TabulatorFull('#grid', {
  height: 600,
  ajaxURL: '/rows',
  ajaxConfig: 'POST',
  ajaxContentType: 'json',
  filterMode: 'remote',
  progressiveLoad: 'load',
  progressiveLoadDelay: 150,
  columns: [{ title: 'Book', field: 'title', headerFilter: 'input' }],
});
