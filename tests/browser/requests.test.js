// The recorder's rules are tested natively. These check that the hooks give it what those rules need.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { chatStream, paced, sse, words } from '../support/streams.js';
import { assertFields, useBrowser } from '../support/suite.js';

const SHORT = chatStream(words(4), { start: 0, gap: 0 });
const json = (status, body) => ({ status, type: 'application/json', steps: [[0, JSON.stringify(body)]] });

describe('which requests have a record', () => {
  const context = useBrowser();
  const serve = (script, path) => context.server.stream(script, path).url;

  it("keeps a job's key out of its stream's error", async () => {
    const urls = [
      serve(json(200, { id: 'job-b2' })),
      serve({ steps: [[0, sse({ error: { message: 'Refused 9f86d081884c7d65' } })]] }, '/stream/job-b2'),
    ];
    const [record] = await context.run(async ([job, stream]) => {
      await start();
      await (await fetch(job, { ...ASK, headers: { authorization: 'Bearer 9f86d081884c7d65' } })).json();
      await (await fetch(stream)).text();
      return logged();
    }, urls);
    assertFields(record, { endpoint: urls[0], outcome: 'error', error: 'The stream reported an error' });
  });

  it("logs the failure of an embedded chat's route", async () => {
    const [record] = await context.run(
      async (url) => {
        await start();
        await (await fetch(url, { method: 'POST', body: JSON.stringify({ message: 'Why?', sessionId: 's' }) })).json();
        return logged();
      },
      serve(json(500, { error: 'No workspace' }), '/api/embed/42/stream-chat'),
    );
    assertFields(record, { status: 500, outcome: 'error', error: 'HTTP 500' });
  });

  it("logs neither a table nor people's messages, though the page shows them", async () => {
    const table = {
      type: 'text/plain',
      steps: paced(['id,name,note\n1,Ada,Came twi', 'ce\n2,Bo,Late\n3,C', 'y,Left early\n']),
    };
    const said = [
      ['Ada', 'Are you there?'],
      ['Bo', 'Yes, just back.'],
      ['Ada', 'Lunch at one?'],
    ];
    const people = { steps: paced(said.map(([user, text]) => sse({ user, text }))) };
    const urls = [serve(table), serve(people), serve(SHORT)];
    const records = await context.run(async ([table, people, answer]) => {
      await start();
      for (const url of [table, people]) {
        const { body } = await fetch(url, { method: 'POST', body: '{"room":1}' });
        await readLines(body, (line) => bubble()(line.startsWith('data: ') ? JSON.parse(line.slice(6)).text : line));
      }
      await chat(answer);
      await logged();
      // This makes final any record that still waits for the screen.
      dispatchEvent(new Event('pagehide'));
      return gauge.records();
    }, urls);
    assert.deepEqual(
      records.map(({ endpoint }) => endpoint),
      [urls[2]],
    );
  });
});
