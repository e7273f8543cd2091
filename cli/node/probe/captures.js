// Saves what the gauge captured, for `streamgauge analyze`. A capture covers one load of the page.
import { readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { firstLine } from '../driver/address.js';
import { within } from '../driver/hangs.js';
import { CAPTURE_FILE } from '../files.js';
import { progress } from '../terminal.js';

const CAPTURE_WITHIN_MS = 20_000;

/** @param {string} folder An earlier probe's captures are removed from it, since they would pass for this one's. */
export function capturesIn(folder) {
  for (const name of readdirSync(folder)) if (CAPTURE_FILE.test(name)) rmSync(join(folder, name));
  const latest = join(folder, 'capture.jsonl.gz');
  let saved = 0;

  return {
    /**
     * An earlier load's capture gets a number, unless this one `replaces` it.
     * @param {import('playwright-core').Frame} frame
     */
    async save(frame, { replaces = false } = {}) {
      const reading = frame.evaluate(async () =>
        (await Reflect.get(window, Symbol.for('streamgauge')).capture()).text(),
      );
      const text = await within(reading, CAPTURE_WITHIN_MS).catch((/** @type {Error} */ error) => error);
      if (typeof text !== 'string') {
        return progress(`The capture was not saved: ${text ? firstLine(text) : 'the page does not respond.'}`);
      }
      if (saved > 0 && !replaces) renameSync(latest, join(folder, `capture-${saved}.jsonl.gz`));
      saved = replaces ? 1 : saved + 1;
      writeFileSync(latest, gzipSync(text), { mode: 0o600 });
    },

    announce() {
      if (saved === 0) return;
      const earlier = saved > 1 ? ', with a numbered file for each earlier load of the page' : '';
      progress(`Wrote ${latest}${earlier}. A capture holds the conversation, so read it before you share it.`);
    },
  };
}
