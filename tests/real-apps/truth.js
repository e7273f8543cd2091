// What really happened in an app's page, taken without the kit: the user's action, the pixels and the network log.

/** Runs in the page. Paints the first letter of the awaited answer magenta, by a highlight that leaves the DOM alone. */
function markFirstLetter() {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync('::highlight(truth) { background: #f0f; color: #f0f }');
  const highlight = new Highlight();
  CSS.highlights.set('truth', highlight);
  let word;

  function mark(node) {
    if (node.nodeType !== Node.TEXT_NODE) return [...(node.shadowRoot?.childNodes ?? []), ...node.childNodes].forEach(mark);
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
    if (word) changes.flatMap((change) => (change.type === 'childList' ? [...change.addedNodes] : [change.target])).forEach(mark);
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
  const note = (timestamp, data, encoding) => received.push({ timestamp, text: Buffer.from(data, encoding).toString() });
  devtools.on('Network.requestWillBeSent', ({ wallTime, timestamp }) => (epoch = wallTime - timestamp));
  devtools.on('Network.webSocketFrameReceived', ({ timestamp, response }) =>
    note(timestamp, response.payloadData, response.opcode === 2 ? 'base64' : 'utf8'),
  );
  devtools.on('Network.dataReceived', ({ timestamp, data }) => data && note(timestamp, data, 'base64'));
  devtools.on('Network.responseReceived', ({ requestId, type }) => {
    // A response that has already ended is no stream.
    if (['Fetch', 'XHR', 'EventSource'].includes(type)) devtools.send('Network.streamResourceContent', { requestId }).catch(() => {});
  });
  await devtools.send('Network.enable');

  return {
    expect: (word) => page.evaluate((next) => void truth.expect(next), word),
    actedAt: () => page.evaluate(() => truth.actedAt),
    arrivedAt: (word) => (received.find(({ text }) => text.includes(word))?.timestamp + epoch) * 1000,
  };
}
