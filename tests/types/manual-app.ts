// An app that uses what the manual describes beyond released-app.ts. It is only compiled.
import { install } from 'streamgauge';
import type { FindingKind, GaugeRecord, Turn } from 'streamgauge';
import { measure } from 'streamgauge/playwright';
import { summarize } from 'streamgauge/report';
import { send } from 'streamgauge/send';

const gauge = install({
  composer: 'textarea',
  fromScreen: true,
  keep: (record) => !record.background,
  page: () => '/chat/:id',
});

export const stops: (() => void)[] = [
  send(gauge, { url: '/streamgauge/records', headers: { authorization: 'Bearer x' }, storage: false }),
  send(install({ page: '/help' }), { url: '/v1/traces', format: 'otlp', serviceName: 'chat-ui' }),
];

const waitsOf = (turn: Turn): (number | null)[] => [
  turn.first_progress_ms,
  turn.first_text_ms,
  turn.answer_ms,
  turn.done_ms,
  turn.longest_silence_ms,
];

export const figuresOf = (record: GaugeRecord): (number | null | undefined)[] => [
  record.perceived_ms,
  ...(record.turn ? [record.turn.step, record.turn.number, ...waitsOf(record.turn)] : []),
  record.responsiveness.frozen_ms,
  record.responsiveness.longest_frame_ms,
  record.responsiveness.input_latency_ms,
  record.responsiveness.stop_ms,
  record.stability.scroll_pulls,
  record.stability.markup_ms,
  record.dom_nodes,
  record.server_timing.db,
  record.timeline.sent?.[0][0],
];

export const wordsOf = (record: GaugeRecord): (string | null | undefined)[] => [
  record.page,
  record.browser,
  record.version,
  record.trace?.trace_id,
  record.turn?.id,
  record.salt_source === 'app' ? record.prompt_hash : null,
];

export const isUnwatched = ({ found_by, transport, outcome }: GaugeRecord) =>
  found_by === 'screen' && (transport === 'websocket' || transport === 'screen') && outcome === 'settled';

const WAITS: FindingKind[] = ['slow-submit', 'silent-wait', 'retried'];
export const waited = (record: GaugeRecord) => WAITS.some((wait) => record.findings.some(({ kind }) => kind === wait));

export async function gate(page: unknown, ask: () => Promise<void>): Promise<number> {
  const meter = await measure(page, { match: /chat/, timeout: 30_000 });
  const record: GaugeRecord = await meter.answer(ask);
  const options = { where: { page: '/chat' }, since: '2026-01-01', minMeasured: 1, groupBy: ['day'] };
  return summarize([record, ...(await meter.records())], options)[0].metrics.perceived_ms.p75;
}
