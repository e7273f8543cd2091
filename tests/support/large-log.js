// A large log of invented records, the same each time.

import { closeSync, openSync, readFileSync, writeSync } from 'node:fs';
import { samplePath, sampleRecords } from './logs.js';

const SHAPES = 5000;

let seed = 1;
const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
const tenth = (value) => Math.round(value * 10) / 10;
const [plain, refused, , buffered] = sampleRecords();

/** A request of 50 to 800 tokens. Its timelines have a point a token, up to the 200 that the kit keeps. */
function shape(index) {
  if (index % 50 === 0) return { ...refused, task: null };
  const [first, rate, tokens] = [200 + 2000 * random() ** 3, 20 + 100 * random(), 50 + Math.floor(750 * random())];
  const [length, points] = [(1000 * tokens) / rate, Math.min(tokens, 200)];
  const timeline = (from) =>
    Array.from({ length: points }, (_, at) => [
      tenth(from + (length * at) / (points - 1)),
      Math.round((4 * tokens * (at + 1)) / points),
    ]);
  return {
    ...(index % 10 === 1 ? buffered : plain),
    model: `model-${index % 3}`,
    concurrent: index % 17 ? 1 : 2,
    first_token_ms: tenth(first),
    first_answer_ms: tenth(first),
    first_visible_ms: tenth(first + 16),
    last_answer_ms: tenth(first + length),
    last_visible_ms: tenth(first + length + 16),
    end_ms: tenth(first + length + 5),
    output_tokens: tokens,
    answer_tokens: tokens,
    answer_chars: 4 * tokens,
    decode_tps: tenth(rate),
    visible_tps: tenth(rate),
    timeline: { arrival: timeline(first), visible: timeline(first + 16) },
  };
}

/** What differs in every record, even among those of one shape. */
const identity = (index) => ({
  id: `request-${index}`,
  started_at: new Date(Date.UTC(2026, 0, 1) + index * 80).toISOString(),
  prompt_hash: `f${index.toString(16).padStart(63, '0')}`,
  labels: { visit: `visit-${index >> 2}` },
});

const OWN_COLUMNS = ['id', 'started_at', 'prompt_hash', 'labels.visit'];
const SHAPE_COLUMNS = readFileSync(samplePath('csv'), 'utf8')
  .split('\n')[0]
  .split(',')
  .filter((column) => !OWN_COLUMNS.includes(column) && !/^(labels|text)\./.test(column));

function cells(record, columns) {
  const values = columns.map((column) => column.split('.').reduce((value, key) => value?.[key], record) ?? '');
  const texts = values.map((value) => (Array.isArray(value) ? JSON.stringify(value) : String(value)));
  return texts.map((text) => (/[",]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text)).join();
}

/** A line is the `head` of a record's identity, a comma, and the `tail` of its shape. */
const FORMATS = {
  jsonl: {
    header: '',
    head: (own) => JSON.stringify(own).slice(0, -1),
    tail: ({ id: _id, started_at: _at, prompt_hash: _hash, labels: _labels, ...rest }) => JSON.stringify(rest).slice(1),
  },
  csv: {
    header: `${[...OWN_COLUMNS, ...SHAPE_COLUMNS].join()}\n`,
    head: (own) => cells(own, OWN_COLUMNS),
    tail: (record) => cells(record, SHAPE_COLUMNS),
  },
};

/** `format` is 'jsonl' or 'csv'. */
export function writeLog(path, format, records) {
  const { header, head, tail } = FORMATS[format];
  const tails = Array.from({ length: SHAPES }, (_, index) => tail(shape(index)));
  const file = openSync(path, 'w');
  writeSync(file, header);
  for (let index = 0; index < records; index++) writeSync(file, `${head(identity(index))},${tails[index % SHAPES]}\n`);
  closeSync(file);
}
