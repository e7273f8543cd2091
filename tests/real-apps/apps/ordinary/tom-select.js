// A picker that searches on the server, and whose Enter empties the box and shows the choice.
import TomSelect from 'tom-select';
import css from 'tom-select/dist/css/tom-select.css';
import { post, show } from './page.js';

show('<select multiple></select>', css);
globalThis.picker = new TomSelect('select', {
  valueField: 'title',
  labelField: 'title',
  searchField: [],
  create: true,
  load: async (query, done) => done((await (await post('/rows', { query })).json()).data),
});
