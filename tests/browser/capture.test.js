// A capture as a file: what it gives, what it never holds, and what `analyze` refuses.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { before, describe, it } from 'node:test';
import { gzipSync } from 'node:zlib';
import { serveReplies } from '../support/from-screen/backend.js';
import { ANSWER, PROMPT, answerOf } from '../support/from-screen/scenes.js';
import { COMMAND, scratchFolder } from '../support/logs.js';
import { chatStream, sse, words } from '../support/streams.js';
import { useBrowser } from '../support/suite.js';

const FOLDER = scratchFolder();

function analyze(content, ...flags) {
  const path = join(FOLDER, 'capture');
  writeFileSync(path, content);
  const { status, stdout, stderr } = spawnSync(process.execPath, [COMMAND, 'analyze', path, ...flags], {
    encoding: 'utf8',
  });
  return {
    status,
    stderr,
    records: stdout
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line)),
  };
}

describe('a capture', () => {
  const context = useBrowser();
  let played;

  before(async () => {
    const { server } = context;
    const known = chatStream(words(12), { start: 20, gap: 10 });
    known.steps.unshift([0, sse({ session_token: 'SECRET-in-a-stream', echo: 'SECRET-in-a-header' })]);
    const json = (body) =>
      server.stream({
        type: 'application/json',
        headers: { 'x-session': 'SECRET-reply-header' },
        steps: [[0, JSON.stringify(body)]],
      }).url;
    const urls = {
      socket: serveReplies(server, 'socket', [answerOf(ANSWER)]),
      job: json({ id: 'SECRET-job-1' }),
      stream: server.stream(known, '/jobs/SECRET-job-1/stream').url,
      unrelated: json({ balance: 'SECRET of another request' }),
    };
    const body = `<script src="${await server.bundle('from-screen/chat.js')}"></script>
      <form><input name="user" value="SECRET-user"><input type="password" value="SECRET-password"></form>`;
    played = await context.run(
      async ({ socket, job, stream, unrelated }) => {
        await start({ keepCapture: true, salt: 'SECRET-salt' });
        const before = async () => {
          tools.press(document.querySelector('[name=user]'));
          await (
            await fetch(`${unrelated}?key=SECRET-query`, { method: 'POST', body: '{"note":"SECRET body"}' })
          ).json();
        };
        await (await openChat({ carrier: 'socket', url: socket, before })).ask();
        await logged();
        const headers = { authorization: 'Bearer SECRET-in-a-header', 'x-tenant': 'SECRET-tenant' };
        const asked = JSON.stringify({ ...JSON.parse(ASK.body), credentials: { pin: 'SECRET-in-a-body' } });
        await (await fetch(job, { method: 'POST', headers, body: asked })).json();
        await chat(`${stream}?sig=SECRET-signature`, { method: 'GET', body: null, headers });
        await gauge.idle();
        return { records: gauge.records(), capture: await (await gauge.capture()).text() };
      },
      urls,
      { body },
    );
  });

  it('gives the records that the page had, however it was saved', () => {
    assert.deepEqual(
      played.records.map(({ found_by }) => found_by),
      ['screen', 'format'],
    );
    const { capture } = played;
    const saved = [
      capture,
      gzipSync(capture),
      `\ufeff${capture.replaceAll('\n', '\r\n')}\r\n`,
      Buffer.from(`\ufeff${capture}`, 'utf16le'),
    ];
    for (const file of saved) assert.deepEqual(analyze(file), { status: 0, stderr: '', records: played.records });
  });

  it('holds the conversation and says so, and holds no credential or unrelated text', () => {
    assert.ok(played.capture.includes(PROMPT) && played.capture.includes('A private question'));
    assert.match(played.capture.split('\n')[0], /holds the conversation/);
    assert.deepEqual(played.capture.match(/.{0,40}SECRET.{0,20}/g), null);
  });

  it('says with --explain which rule took or refused each text', () => {
    const { stderr, records } = analyze(played.capture, '--explain');
    assert.match(stderr, /refused "Assistant": an answer .*\n {2}took "Tides rise twice/s);
    assert.deepEqual(records, played.records);
  });

  it('is refused if it is cut, damaged, foreign or newer', () => {
    const { capture } = played;
    for (const [file, cause] of [
      [capture.slice(0, capture.length / 2), /cut short/],
      [capture.slice(0, capture.lastIndexOf('{"events"')), /cut short/],
      [gzipSync(capture).subarray(0, 300), /cut short/],
      [capture.replace('"tick"', '"tock"'), /damaged at line \d+/],
      [JSON.stringify(played.records[0]), /not a capture/],
      [Buffer.from([0x89, 0x50, 0x4e, 0x47, 0xff]), /not a capture/],
      ['', /not a capture/],
      [capture.replace('"streamgauge_capture":1', '"streamgauge_capture":2'), /newer format/],
    ]) {
      const { status, stderr, records } = analyze(file);
      assert.deepEqual([status, records], [2, []]);
      assert.match(stderr, cause);
    }
  });

  it('is not kept unless the app asks', async () => {
    const message = await context.run(async () => (await start()).capture().catch((error) => error.message));
    assert.match(message, /keepCapture/);
  });
});

describe('a capture gives the same record again', { concurrency: 4 }, () => {
  const context = useBrowser();
  const carriers =
    'binary socket,socket per answer,OpenAI socket,socket.io polling,xhr,html,shared EventSource,polling';

  for (const carrier of carriers.split(',')) {
    it(`by ${carrier}`, async () => {
      const url = serveReplies(context.server, carrier, [answerOf(ANSWER)]);
      const { records, capture } = await context.run(
        async (settings) => {
          await start({ keepCapture: true });
          await (await openChat(settings)).ask();
          await logged();
          return { records: gauge.records(), capture: await (await gauge.capture()).text() };
        },
        { carrier, url },
        { body: `<script src="${await context.server.bundle('from-screen/chat.js')}"></script>` },
      );
      assert.deepEqual(analyze(capture).records, records);
    });
  }
});
