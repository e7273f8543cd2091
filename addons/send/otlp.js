// OTLP/HTTP with JSON bodies: https://opentelemetry.io/docs/specs/otlp/#otlphttp
import { envelope, requestSpan, turnSpans } from './spans.js';

/** @type {(serviceName: string) => import('./jsonl.js').Encoding} */
export function otlp(serviceName) {
  const turns = turnSpans();
  /** @param {object[]} spans */
  const asLines = (spans) => spans.map((span) => JSON.stringify(span));
  return {
    type: 'application/json',
    encode(record) {
      const span = requestSpan(record, turns.add(record));
      const { turn, background } = record;
      // No record says that it is its turn's last. A turn is over once it has its answer, or the reader moves on.
      const isOver = turn?.answer_ms != null || record.outcome === 'aborted';
      const ended =
        turn && !background ? turns.end(({ id, number }) => (id === turn.id ? isOver : number < turn.number)) : [];
      return asLines([span, ...ended]);
    },
    release: () => asLines(turns.end(() => true)),
    shorten: (line) => line,
    join: (lines) =>
      JSON.stringify(
        envelope(
          lines.map((line) => JSON.parse(line)),
          serviceName,
        ),
      ),
    dropsCopies: false,
    isTemporary: (status) => [429, 502, 503, 504].includes(status),
    isFaultOfSome: (status) => status === 413,
    rejectionIn(body) {
      try {
        const { rejectedSpans, errorMessage } = JSON.parse(body).partialSuccess;
        if (Number(rejectedSpans) > 0) return `rejected some spans: ${errorMessage || 'it gave no reason'}`;
        return errorMessage ? `warns: ${errorMessage}` : undefined;
      } catch {
        return undefined;
      }
    },
  };
}
