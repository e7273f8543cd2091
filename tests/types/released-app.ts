// An app as it could be written against release 0.1.0. It is only compiled, and is never updated for a later release.
import { install } from 'streamgauge';
import type {
  About,
  Cadence,
  Delta,
  Finding,
  Gauge,
  GaugeRecord,
  Options,
  Outcome,
  RequestFacts,
  Tokenizer,
} from 'streamgauge';
import { showOverlay } from 'streamgauge/overlay';
import { compare, parseLog, summarize, toOtlp, toTrace } from 'streamgauge/report';
import type { Comparison, Group } from 'streamgauge/report';
import { o200k } from 'streamgauge/tokenizer';

const tokenizer: Tokenizer = o200k();
const about: About = {
  endpoint: 'socket',
  model: 'm',
  prompt: 'Why?',
  labels: { a: 'b' },
  background: false,
  resumed: false,
};
const options: Options = {
  match: ['/chat', /answers/, (url) => url.endsWith('/stream')],
  ignore: '/title',
  describe: ({ method, body }: RequestFacts) => (method === 'GET' ? false : body ? about : undefined),
  decoder:
    () =>
    ({ name, data }): Delta | null =>
      name ? null : { answer: data, usage: { output: 1 } },
  answerRoot: () => document.querySelector('main'),
  tokenizer,
  labels: { build: 'a1' },
  keepText: true,
  salt: 'pepper',
  maxRecords: 10,
  persist: true,
  sampleRate: 0.5,
  timeline: false,
  debug: true,
};
const gauge: Gauge = install(options);

export async function ask(socket: WebSocket, local: ReadableStream<string>): Promise<ReadableStream<string>> {
  const [task, answer] = [gauge.task({ action: 'ask' }), gauge.begin(about)];
  const end = (outcome: Outcome) => answer.end(outcome);
  socket.addEventListener('message', ({ data }) => answer.push({ answerSoFar: data, end: 'complete' }));
  socket.addEventListener('close', () => end('truncated'));
  await gauge.wrap(fetch)('/chat', { headers: { 'x-task': task.id } });
  task.useful();
  task.end({ accepted: await gauge.ready });
  return gauge.track(local, { model: 'local' });
}

function row(record: GaugeRecord): [Outcome, number | null, Cadence | null, Finding[], string | undefined] {
  const isWhole = record.outcome === 'complete' && record.transport === 'fetch' && record.visibility === 'seen';
  return [
    record.outcome,
    isWhole ? record.first_visible_ms : record.end_ms,
    record.render,
    record.findings,
    record.text?.answer,
  ];
}

export const stops: (() => void)[] = [
  gauge.onRecord((record) => console.log(row(record))),
  gauge.onProgress(({ id, answer_chars }) => console.log(id.length, answer_chars ?? 0)),
  showOverlay(gauge),
  gauge.clear,
  gauge.uninstall,
];

const before: GaugeRecord[] = parseLog(gauge.export('csv'));
const groups: Group[] = summarize(before, {
  groupBy: ['model'],
  warmup: 1,
  targets: { end_ms: 9 },
  prices: { m: { input: 1, output: 2 } },
});
const comparison: Comparison = compare(before, gauge.records());
export const figures: number[] = [groups[0].metrics.end_ms.p95, groups[0].failures, comparison.metrics.end_ms.ratio];
export const bodies: object[] = [toOtlp(before), toTrace(before)];
