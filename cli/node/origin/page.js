import { readFile } from 'node:fs/promises';
import { testPath } from './test-path.js';

/** Beside the folder of the bundled command. */
const LIBRARY = new URL('../streamgauge.js', import.meta.url);

/** One file with its scripts inside, since a proxy may forward nothing but this very path. */
export const testPage = async () => `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>Streaming test</title>
<style>
  :root { color-scheme: light dark; font: 1rem/1.5 system-ui, sans-serif }
  main { max-width: 42rem; margin: 2rem auto; padding: 0 1rem }
  h2, #answer { border-left: 0.3rem solid gray; padding-left: 0.8rem }
  .good { border-color: seagreen } .bad { border-color: crimson } .unsure { border-color: darkorange }
  #details, pre { overflow-wrap: anywhere; white-space: pre-wrap }
  pre { font-size: 0.85rem }
  button { font: inherit; padding: 0.3rem 1rem }
</style>
<main>
  <h1>Streaming test</h1>
  <p>This page tests everything between the server and you: proxies, a CDN, your network and antivirus software.</p>
  <div role="status" data-streamgauge-ignore>
    <h2>The test needs JavaScript, and inline scripts to be allowed</h2>
    <div id="details"></div>
    <pre id="result" hidden></pre>
  </div>
  <p id="actions" data-streamgauge-ignore hidden>
    <button id="again">Test again</button> <button id="copy">Copy</button> <button id="download">Download</button>
  </p>
  <p id="answer"></p>
</main>
<script>${await readFile(LIBRARY, 'utf8')}</script>
<script>(${testPath})(streamgauge)</script>
</html>
`;
