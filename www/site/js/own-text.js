const BLOCKS = 'p, div, li, h1, h2, h3, h4, h5, h6, pre, blockquote';

/**
 * The text inside an element, with its line breaks and without the indentation of the page's source.
 * `innerText` cannot give it, since none of it is rendered.
 * @param {HTMLElement} host
 */
export function ownText(host) {
  const lines = textOf(host)
    .replace(/^\s*\n/, '')
    .trimEnd()
    .split('\n');
  // Only a line that begins in the source has an indentation to go by.
  const indents = [...(host.textContent ?? '').matchAll(/\n([ \t]*)\S/g)].map(([, space]) => space.length);
  const indent = Math.min(...indents);
  return lines.map((line) => line.slice(Math.min(indent, Math.max(0, line.search(/\S/))))).join('\n');
}

/**
 * @param {Node} parent
 * @returns {string}
 */
function textOf(parent) {
  let text = '';
  let afterBreak = false;
  for (const node of parent.childNodes) {
    if (node instanceof Text) {
      // The source's own line break after a <br> is the same break.
      text += afterBreak ? node.data.replace(/^[ \t]*\n/, '') : node.data;
      afterBreak = false;
    } else if (node instanceof Element) {
      afterBreak = node.matches(`br, ${BLOCKS}`);
      if (node.matches(BLOCKS) && /\S[ \t]*$/.test(text)) text += '\n';
      text += textOf(node) + (afterBreak ? '\n' : '');
    }
  }
  return text;
}
