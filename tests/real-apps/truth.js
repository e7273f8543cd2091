// What really happened in an app's page, taken without the kit: the user's action, the pixels and the network log.

/** Runs in the page. Paints the first letter of the awaited answer magenta, by a highlight that leaves the DOM alone. */
function markFirstLetter() {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync('::highlight(truth) { background: #f0f; color: #f0f }');
  const highlight = new Highlight();
  CSS.highlights.set('truth', highlight);
  let word;

  function mark(node) {
    if (node.nodeType !== Node.TEXT_NODE)
      return [...(node.shadowRoot?.childNodes ?? []), ...node.childNodes].forEach(mark);
    // A typewriter shows less than a word at first.
    const begun = node.data.trim().slice(0, word.length);
    if (!begun || !word.startsWith(begun) || !node.isConnected) return;
    const [range, at, root] = [new Range(), node.data.indexOf(begun), node.getRootNode()];
    range.setStart(node, at);
    range.setEnd(node, at + 1);
    highlight.add(range);
    if (!root.adoptedStyleSheets.includes(sheet)) root.adoptedStyleSheets.push(sheet);
  }

  const observer = new MutationObserver((changes) => {
    if (word)
      changes
        .flatMap((change) => (change.type === 'childList' ? [...change.addedNodes] : [change.target]))
        .forEach(mark);
  });
  const observe = (root) => (observer.observe(root, { subtree: true, childList: true, characterData: true }), root);
  observe(document);
  const { attachShadow } = Element.prototype;
  Element.prototype.attachShadow = function (options) {
    return observe(attachShadow.call(this, options));
  };

  globalThis.truth = { expect: (next) => ((word = next), highlight.clear(), (truth.actedAt = undefined)) };
  const acted = (event) => (truth.actedAt ??= performance.timeOrigin + event.timeStamp);
  addEventListener('keydown', (event) => event.key === 'Enter' && acted(event), true);
  addEventListener('click', acted, true);
}

/** Call it before the page loads. Moments are in milliseconds since the epoch. */
export async function takeTruth(page) {
  await page.addInitScript(markFirstLetter);
  const devtools = await page.context().newCDPSession(page);
  const received = [];
  let epoch;
  const note = (timestamp, data, encoding) =>
    received.push({ timestamp, text: Buffer.from(data, encoding).toString() });
  devtools.on('Network.requestWillBeSent', ({ wallTime, timestamp }) => (epoch = wallTime - timestamp));
  devtools.on('Network.webSocketFrameReceived', ({ timestamp, response }) =>
    note(timestamp, response.payloadData, response.opcode === 2 ? 'base64' : 'utf8'),
  );
  // Chunks that come before their content is asked for are logged with only their length.
  const unread = [];
  devtools.on('Network.dataReceived', (chunk) =>
    chunk.data ? note(chunk.timestamp, chunk.data, 'base64') : unread.push(chunk),
  );
  devtools.on('Network.responseReceived', async ({ requestId, type }) => {
    if (!['Fetch', 'XHR', 'EventSource'].includes(type)) return;
    const { bufferedData } = await devtools.send('Network.streamResourceContent', { requestId }).catch(async () => {
      const { body } = await devtools.send('Network.getResponseBody', { requestId }).catch(() => ({ body: '' }));
      return { bufferedData: Buffer.from(body).toString('base64') };
    });
    let [bytes, from] = [Buffer.from(bufferedData, 'base64'), 0];
    for (const chunk of unread.filter((early) => early.requestId === requestId))
      note(chunk.timestamp, bytes.subarray(from, (from += chunk.dataLength)));
  });
  await devtools.send('Network.enable');

  return {
    expect: (word) => page.evaluate((next) => void truth.expect(next), word),
    actedAt: () => page.evaluate(() => truth.actedAt),
    arrivedAt: (word) =>
      (Math.min(...received.filter(({ text }) => text.includes(word)).map(({ timestamp }) => timestamp)) + epoch) *
      1000,
  };
}
