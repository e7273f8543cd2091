// `userTiming`: each request's stages as `performance.measure` entries, which DevTools draws on a track of their own.

/** @param {import('streamgauge').GaugeRecord} record */
export function measureStages(record) {
  const zero = Date.parse(record.started_at) - Date.now() + performance.now();
  const { input_delay_ms: delay, first_token_ms: token, first_answer_ms: answer, first_visible_ms: visible } = record;
  /** @type {[string, number | null, number | null][]} */
  const stages = [
    ['before the request', delay && -delay, 0],
    ['waiting for the model', 0, token ?? record.end_ms],
    ['reasoning and tools', token, answer ?? record.end_ms],
    ['from arrival to the screen', answer, visible],
    ['text on screen', visible, record.last_visible_ms],
  ];
  const track = record.turn ? `Turn ${record.turn.number}` : 'Other requests';
  const detail = { record: record.id, devtools: { dataType: 'track-entry', trackGroup: 'streamgauge', track } };
  for (const [stage, from, to] of stages) {
    if (from === null || to === null || to <= from) continue;
    performance.measure(`streamgauge: ${stage}`, { start: Math.max(0, zero + from), duration: to - from, detail });
  }
}
