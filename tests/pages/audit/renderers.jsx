// Ways to show an answer. The four libraries are each used as their own documentation advises.
import { marked } from 'marked';
import { useLayoutEffect, useRef } from 'react';
import Markdown from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { Streamdown } from 'streamdown';
import * as streaming from 'streaming-markdown';
import { has, query } from './faults.js';

const Marked = ({ text }) => <div dangerouslySetInnerHTML={{ __html: marked.parse(text) }} />;

function Appending({ text, isAnswering }) {
  const [element, state] = [useRef(), useRef()];
  useLayoutEffect(() => {
    state.current ??= { parser: streaming.parser(streaming.default_renderer(element.current)), written: 0 };
    if (has('freeze') && text.includes('| 20 |')) for (;;);
    streaming.parser_write(state.current.parser, text.slice(state.current.written));
    state.current.written = text.length;
    if (!isAnswering && !has('stop')) streaming.parser_end(state.current.parser);
  }, [element, state, text, isAnswering]);
  return <div ref={element} />;
}

/** Leaves out the Markdown at the end that is not yet whole, so that none of it shows raw. */
function wholePart(text) {
  const lineStart = text.lastIndexOf('\n') + 1;
  const line = text.slice(lineStart);
  const lines = /^[|`#-]/.test(line) ? text.slice(0, lineStart) : text;
  const isOpen = line.split('`').length % 2 === 0 || (line.match(/\*+/g) ?? []).length % 2 === 1;
  const closed = isOpen && lines === text ? text.slice(0, lineStart + line.search(/[`*]+[^`*]*$/)) : lines;
  return closed.replace(/\n\n\|[^\n]*\n?$/, '');
}

const Reparsing = ({ text }) => <Markdown remarkPlugins={[remarkGfm]}>{text}</Markdown>;

/** Shows the paragraph that is still growing as it was written. */
function RawTail({ text, isAnswering }) {
  const end = isAnswering ? text.lastIndexOf('\n\n') + 2 : text.length;
  const whole = text.slice(0, end > 1 ? end : 0);
  return (
    <>
      <Whole text={whole} isAnswering={isAnswering} />
      <p>{text.slice(whole.length)}</p>
    </>
  );
}

const LIBRARIES = {
  marked: Marked,
  'react-markdown': Reparsing,
  streamdown: ({ text, isAnswering }) => <Streamdown isAnimating={isAnswering}>{text}</Streamdown>,
  'streaming-markdown': Appending,
};

const Whole = has('length') ? ({ text }) => <Reparsing text={wholePart(text)} /> : Appending;

export const Answer = LIBRARIES[query.get('renderer')] ?? (has('markup') ? RawTail : Whole);
export const Finished = Marked;
