// A dialog that asks for a name, is busy while it posts, and shows the server's refusal.
import Swal from 'sweetalert2';
import { post } from './page.js';

Swal.fire({
  title: 'Add a bicycle',
  input: 'text',
  showLoaderOnConfirm: true,
  preConfirm: async (text) =>
    Swal.showValidationMessage((await (await post('/bicycles', { model: 'Roadster', text })).json()).error),
});
