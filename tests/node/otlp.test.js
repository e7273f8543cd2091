// What the spans mean. That other programs accept them is tested in other-systems.test.js and tests/fleet.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { toOtlp } from '../../dist/npm/report.js';
import { agentTurn, makeRecords, sampleRecords } from '../support/logs.js';

const spansOf = (records) => toOtlp(records).resourceSpans[0].scopeSpans[0].spans;
const attribute = (span, name) => span.attributes.find(({ key }) => key === name)?.value;
const TRACE = { trace_id: '4b'.repeat(16), span_id: '7a'.repeat(8) };

test('a span claims only what was measured', () => {
  const spans = spansOf(sampleRecords());
  const [plain, refused, retry, , aborted, local] = spans;
  assert.deepEqual([plain.startTimeUnixNano, plain.endTimeUnixNano], ['1768469400125000000', '1768469401435000000']);
  assert.deepEqual(plain.events[0], { name: 'streamgauge.user_action', timeUnixNano: '1768469400112500000' });
  assert.deepEqual(attribute(plain, 'gen_ai.response.time_to_first_chunk'), { doubleValue: 0.3004 });
  assert.deepEqual(attribute(plain, 'gen_ai.usage.output_tokens'), { intValue: '50' });
  assert.deepEqual(attribute(plain, 'streamgauge.perceived_ms'), { doubleValue: 329.4 });
  assert.equal(attribute(refused, 'gen_ai.response.time_to_first_chunk'), undefined);
  assert.equal(attribute(aborted, 'gen_ai.usage.output_tokens'), undefined);
  assert.equal(attribute(aborted, 'streamgauge.first_visible_ms'), undefined);
  assert.deepEqual([aborted.status, refused.status.code], [{}, 2]);
  assert.deepEqual(attribute(refused, 'error.type'), { stringValue: '429' });
  assert.deepEqual(attribute(local, 'server.port'), { intValue: '11434' });
  assert.doesNotMatch(JSON.stringify(spans), /Rayleigh/);
  assert.deepEqual(spansOf([]), []);
  assert.deepEqual([refused.traceId === retry.traceId, plain.traceId === retry.traceId], [true, false]);
});

test('each record has ids of its own, and always the same', () => {
  const spans = spansOf(makeRecords(300));
  assert.equal(new Set(spans.flatMap(({ traceId, spanId }) => [traceId.slice(16), spanId])).size, 600);
  assert.deepEqual(spansOf(makeRecords(300).slice(299)), spans.slice(299));
});

test("the provider is the host's, or else the format's", () => {
  for (const [edit, provider] of [
    [{ endpoint: 'https://a.openai.azure.com/v1' }, 'azure.ai.openai'],
    [{ endpoint: 'https://api.groq.com/v1' }, 'groq'],
    [{ endpoint: 'wss://[::1]:8080/v1', format: 'anthropic' }, 'anthropic'],
    [{ endpoint: 'my own name', format: null }, 'unknown'],
  ]) {
    assert.deepEqual(attribute(spansOf(makeRecords(1, () => edit))[0], 'gen_ai.provider.name'), {
      stringValue: provider,
    });
  }
});

test('a recorded trace context is the parent, an unsampled one a link, and a malformed one nothing', () => {
  const traces = [TRACE, { ...TRACE, sampled: false }, { ...TRACE, trace_id: '0'.repeat(32) }];
  const [child, linked, alone] = spansOf(makeRecords(3, (index) => ({ trace: traces[index] })));
  assert.deepEqual([child.traceId, child.parentSpanId, child.links], [TRACE.trace_id, TRACE.span_id, undefined]);
  assert.deepEqual(
    [linked.parentSpanId, linked.links],
    [undefined, [{ traceId: TRACE.trace_id, spanId: TRACE.span_id }]],
  );
  assert.notEqual(linked.traceId, TRACE.trace_id);
  assert.deepEqual([alone.parentSpanId, alone.links], [undefined, undefined]);
});

test("a turn's requests share a parent, which alone has the turn's final figures, in any order of the log", () => {
  const records = agentTurn('a');
  for (const log of [records, records.toReversed()]) {
    const spans = spansOf(log);
    const turn = spans.pop();
    assert.deepEqual(
      spans.map(({ traceId, parentSpanId }) => [traceId, parentSpanId]),
      Array(3).fill([turn.traceId, turn.spanId]),
    );
    assert.ok(spans.every((span) => !attribute(span, 'streamgauge.turn.first_text_ms')));
    assert.deepEqual(attribute(turn, 'streamgauge.turn.answer_ms'), { doubleValue: 9000 });
    assert.deepEqual(attribute(turn, 'streamgauge.turn.requests'), { intValue: '3' });
    // One of its requests was refused, but the reader got an answer.
    assert.deepEqual(turn.status, {});
    assert.equal(BigInt(turn.startTimeUnixNano), BigInt(Date.parse(records[0].started_at) - 100) * 1_000_000n);
    assert.equal(BigInt(turn.endTimeUnixNano) - BigInt(turn.startTimeUnixNano), 10_000_000_000n);
  }
  assert.equal(spansOf(records.slice(0, 2)).at(-1).status.code, 2);
});

test("a request with a recorded parent stays in the app's trace, and links to its turn", () => {
  const [request, turn] = spansOf([{ ...agentTurn('a')[0], trace: TRACE }]);
  assert.deepEqual(
    [request.parentSpanId, request.links],
    [TRACE.span_id, [{ traceId: turn.traceId, spanId: turn.spanId }]],
  );
});
