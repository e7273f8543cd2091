// Logs for the site's log view.

/** Copies of a record. The nth is first visible at `first + n` ms, and one in ten has failed. */
export const copies = (record, count, first, extra) =>
  Array.from({ length: count }, (_, index) => ({
    ...record,
    id: `${first}-${index}`,
    started_at: new Date(1.7e12 + index * 10_000).toISOString(),
    outcome: index % 10 === 9 ? 'error' : 'complete',
    first_visible_ms: first + index,
    ...extra,
  }));

export const logFile = (name, content) => ({
  name,
  mimeType: 'text/plain',
  buffer: Buffer.from(typeof content === 'string' ? content : content.map((one) => JSON.stringify(one)).join('\n')),
});

export async function openLogs(page, ...files) {
  await page.getByLabel('Open log files').setInputFiles(files);
  await page.getByText('Reading…').waitFor({ state: 'detached', timeout: 120_000 });
}
