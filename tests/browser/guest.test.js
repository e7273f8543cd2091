// The kit runs outside the app's own machinery: the real zone.js, and a real Angular app.
import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';
import { chatStream, words } from '../support/streams.js';
import { useBrowser } from '../support/suite.js';

const DELTAS = words(12);

describe('as a guest', () => {
  const context = useBrowser();
  const scripts = {};
  before(async () => {
    for (const name of ['zone', 'angular', 'sentry', 'open-telemetry'])
      scripts[name] = await context.server.bundle(`${name}.js`);
  });
  const stream = (end) => context.server.stream({ ...chatStream(DELTAS, { start: 60, gap: 25 }), end }).url;

  /** Loads the named scripts in order, where 'kit' is the call to `install`, and then runs the scenario. */
  function after(order, scenario, argument) {
    const tag = (name) => {
      if (name === 'kit') return '<script>window.gauge = streamgauge.install()</script>';
      return `<script src="${scripts[name]}"></script><script>window.traced ??= window.startWrapper?.(), delete window.startWrapper</script>`;
    };
    return context.run(scenario, argument, { body: order.map(tag).join('') });
  }

  async function askAngular({ binding, url }) {
    await window.gauge?.ready;
    const app = await startAngular(binding, url);
    await sleep(50);
    app.checks = 0;
    document.querySelector('button').click();
    await until(() => app.done);
    const [record] = window.gauge ? await logged() : [];
    await sleep(100);
    // The network may merge two writes, and each read is one check.
    return {
      extra: app.checks - app.reads,
      text: document.querySelector('div').textContent,
      visibility: record?.visibility,
      escaped,
      traced: window.traced?.length,
    };
  }

  for (const binding of ['innerHTML', 'text']) {
    for (const order of [
      ['zone', 'kit'],
      ['kit', 'zone'],
    ]) {
      it(`adds no change detection to Angular's ${binding} binding, loading ${order.join(' then ')}`, async () => {
        const argument = { binding, url: stream() };
        const bare = await after(['zone', 'angular'], askAngular, argument);
        assert.deepEqual(await after([...order, 'angular'], askAngular, argument), {
          ...bare,
          text: DELTAS.join(''),
          visibility: 'seen',
        });
      });
    }
  }

  for (const wrapper of ['sentry', 'open-telemetry']) {
    for (const order of [
      ['zone', wrapper, 'kit'],
      ['kit', 'zone', wrapper],
    ]) {
      it(`adds none beside ${wrapper}, loading ${order.join(', ')}`, async () => {
        const argument = { binding: 'innerHTML', url: stream() };
        const { extra, ...rest } = await after([...order, 'angular'], askAngular, argument);
        assert.deepEqual(rest, { text: DELTAS.join(''), visibility: 'seen', escaped: [], traced: 1 });
        // A wrapper that reads a clone has reads of its own, one for each write at the most.
        assert.ok(extra <= 2 * DELTAS.length, `${extra} checks more than reads`);
      });
    }
  }

  for (const order of [
    ['zone', 'kit'],
    ['kit', 'zone'],
  ]) {
    it(`runs no task in the zone of an XHR, loading ${order.join(' then ')}`, async () => {
      const scenario = async (url) => {
        await window.gauge?.ready;
        const tasks = [];
        const onInvokeTask = (parent, _, zone, task, ...call) => (
          tasks.push(task.source),
          parent.invokeTask(zone, task, ...call)
        );
        const [xhr, show] = [new XMLHttpRequest(), bubble()];
        Zone.current.fork({ name: 'app', onInvokeTask }).run(() => {
          xhr.onload = () => show([...xhr.response.matchAll(/"content":"(.*?)"/g)].map(([, word]) => word).join(''));
          xhr.open('POST', url);
          xhr.send(ASK.body);
        });
        await (window.gauge ? logged() : until(() => xhr.readyState === 4));
        return tasks;
      };
      assert.deepEqual(await after(order, scenario, stream()), await after(['zone'], scenario, stream()));
    });

    it(`leaves the app's listeners in its zone, loading ${order.join(' then ')}`, async () => {
      const zones = await after(
        order,
        async (url) => {
          await gauge.ready;
          const inApp = (subscribe) =>
            new Promise((resolve) =>
              Zone.root.fork({ name: 'app' }).run(() => subscribe(() => resolve(Zone.current.name))),
            );
          const listen = () => inApp((heard) => new EventSource(url).addEventListener('message', heard));
          const zones = [await listen(), await inApp((heard) => (gauge.onRecord(heard), gauge.begin().end()))];
          gauge.uninstall();
          return [...zones, await listen(), Object.hasOwn(EventSource.prototype, 'addEventListener')];
        },
        stream('hang'),
      );
      assert.deepEqual(zones, ['app', 'app', 'app', false]);
    });
  }
});
