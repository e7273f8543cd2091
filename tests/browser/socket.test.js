// The app cannot tell that its WebSockets are hooked, whether or not a submit is waiting.

import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { bothWays } from '../support/both-ways.js';
import { ENGINES } from '../support/browser.js';
import { socketRoute } from '../support/from-screen/backend.js';
import { useBrowser } from '../support/suite.js';

/** `submit()` makes the kit listen. Nothing that follows is an answer. */
const BODY = `<textarea>A question</textarea><script>
  const submit = () => document.querySelector('textarea').dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true }));
  const next = (target, name) => new Promise((resolve) => target.addEventListener(name, resolve, { once: true }));
  const opened = async (socket) => (await next(socket, 'open'), socket);
  const thrown = (action) => { try { return action() ?? 'nothing'; } catch (error) { return error.name; } };
</script>`;

for (const engine of ENGINES) {
  describe(`WebSocket, in ${engine}`, () => {
    const context = useBrowser(engine);
    const echo = (socket) =>
      socket.on('message', (data, binary) =>
        String(data) === 'bye' ? socket.close(4001, 'done') : socket.send(data, { binary }),
      );
    const run = async (scenario) =>
      (await bothWays(context, scenario, socketRoute(context.server, echo), { records: 0, body: BODY })).result;

    it('looks and fails as the original does', async () => {
      const result = await run(async (url) => {
        class Own extends WebSocket {
          send(text) {
            super.send(`own ${text}`);
          }
        }
        submit();
        const socket = new Own(url, ['first', 'second']);
        const early = thrown(() => socket.send('too soon'));
        await opened(socket);
        socket.send('words');
        const { send } = WebSocket.prototype;
        const { value: _, ...attributes } = Object.getOwnPropertyDescriptor(WebSocket.prototype, 'send');
        const plain = new WebSocket(url);
        return {
          early,
          echoed: (await next(socket, 'message')).data,
          protocol: socket.protocol,
          kinds: [socket instanceof Own, plain instanceof WebSocket, plain.constructor === WebSocket, String(plain)],
          statics: [
            WebSocket.name,
            WebSocket.length,
            WebSocket.OPEN,
            WebSocket.CLOSED,
            send.name,
            send.length,
            attributes,
          ],
          untouched: [Reflect.ownKeys(socket).length, socket.onmessage, socket.onclose, socket.binaryType],
          errors: [
            () => WebSocket(url),
            () => new WebSocket('ftp://127.0.0.1'),
            () => send.call({}, ''),
            () => send.call(socket),
            () => send.call(socket, Symbol()),
          ].map(thrown),
        };
      });
      assert.deepEqual([result.early, result.echoed, result.protocol], ['InvalidStateError', 'own words', 'first']);
    });

    it('delivers every kind of message whole and in order, and converts what is sent once', async () => {
      const { got, conversions } = await run(async (url) => {
        const got = [];
        let conversions = 0;
        for (const binaryType of ['arraybuffer', 'blob']) {
          const socket = await opened(Object.assign(new WebSocket(url), { binaryType }));
          const messages = [];
          socket.onmessage = ({ data }) => messages.push(data);
          submit();
          const bytes = new Uint8Array([0, 255, 65, 66, 200]);
          const object = { toString: () => `A question ${++conversions}` };
          for (const data of [
            'A question',
            '',
            '\ud800 海',
            bytes,
            bytes.buffer,
            new DataView(bytes.buffer, 2, 2),
            new Blob(['blob']),
            object,
            null,
            'bye',
          ])
            socket.send(data);
          const { code, reason, wasClean } = await next(socket, 'close');
          for (const data of messages)
            got.push(
              typeof data === 'string'
                ? data
                : [data.constructor.name, ...new Uint8Array(await new Response(data).arrayBuffer())],
            );
          got.push([code, reason, wasClean, thrown(() => socket.send('too late'))]);
        }
        return { got, conversions };
      });
      assert.deepEqual(
        [got.length, conversions, got[5], got[9]],
        [20, 2, ['ArrayBuffer', 65, 66], [4001, 'done', true, 'nothing']],
      );
    });

    it('lets a listener give its buffer away, stop the event or throw', async () => {
      const heard = await run(async (url) => {
        const socket = Object.assign(new WebSocket(url), { binaryType: 'arraybuffer' });
        const heard = [];
        socket.addEventListener('message', (event) => {
          heard.push(structuredClone(event.data, { transfer: [event.data] }).byteLength);
          if (heard.length === 1) event.stopImmediatePropagation();
          else throw new Error('The app is at fault');
        });
        socket.addEventListener('message', ({ data }) => heard.push(data.byteLength));
        await opened(socket);
        submit();
        for (const size of [3, 5]) socket.send(new Uint8Array(size));
        await until(() => heard.length === 3);
        return heard;
      });
      assert.deepEqual(heard, [3, 5, 0]);
    });

    it("keeps the app's own later patch, also after uninstall", async () => {
      const result = await run(async (url) => {
        const { send } = WebSocket.prototype;
        WebSocket.prototype.send = function (text) {
          send.call(this, `patched ${text}`);
        };
        const socket = await opened(new WebSocket(url));
        const ask = async (text) => (socket.send(text), (await next(socket, 'message')).data);
        submit();
        const before = await ask('before');
        window.gauge?.uninstall();
        return [before, await ask('after')];
      });
      assert.deepEqual(result, ['patched before', 'patched after']);
    });
  });
}
