// A table of 2,000 rows that is filtered in the page.
import DataTable from 'datatables.net';
import { show } from './page.js';

show('<table></table>');
const data = Array.from({ length: 2000 }, (_, row) => [
  `Order ${row}`,
  `Sent to the ${row % 2 ? 'harbour' : 'mill'} by the early train.`,
]);
globalThis.table = new DataTable('table', {
  data,
  columns: [{ title: 'Order' }, { title: 'Note' }],
  search: { return: true },
});
