// When Enter loads a new page that asks the question, the gauge in that page has seen no action. The test has.

/** @typedef {import('streamgauge').GaugeRecord} GaugeRecord */

/**
 * Makes the records one turn, with the times that the gauge would have given had it seen the action.
 * @param {number} action In milliseconds since 1970.
 * @param {GaugeRecord[]} records In order. They are changed in place.
 */
export function timeFrom(action, records) {
  /** @type {NonNullable<GaugeRecord['turn']>} */
  let turn = {
    id: records[0].id,
    step: 0,
    number: 1,
    first_progress_ms: null,
    first_text_ms: null,
    answer_ms: null,
    done_ms: null,
    longest_silence_ms: null,
  };
  for (const record of records) {
    /** @param {number | null} ms */
    const sinceAction = (ms) =>
      ms === null ? null : Math.round((Date.parse(record.started_at) - action + ms) * 10) / 10;
    const firstText = record.outcome === 'error' ? null : sinceAction(record.first_visible_ms);
    if (turn.step === 0) record.input_delay_ms = sinceAction(0);
    if (turn.first_text_ms === null) record.perceived_ms = firstText;
    turn = record.turn = {
      ...turn,
      step: turn.step + 1,
      first_text_ms: turn.first_text_ms ?? firstText,
      answer_ms: record.tool_calls > 0 ? null : (turn.answer_ms ?? firstText),
      done_ms: firstText === null ? turn.done_ms : sinceAction(record.last_visible_ms),
    };
  }
}
