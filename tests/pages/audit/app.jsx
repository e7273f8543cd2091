// A React chat with each fault that the audit looks for behind a switch, as in ?faults=history,scroll.
// With a switch off, the app has the fix that the finding advises. ?renderer= chooses a Markdown library instead.
import { memo, useEffect, useRef, useState } from 'react';
import { createRoot } from 'react-dom/client';
import { Avatar } from './avatar.jsx';
import { has } from './faults.js';
import { Answer, Finished } from './renderers.jsx';
import { streamAnswer } from './stream.js';

function Exchange({ question, answer }) {
  return (
    <article style={has('layout') ? undefined : { contentVisibility: 'auto', containIntrinsicSize: 'auto 600px' }}>
      <p className="question">{question}</p>
      <Finished text={answer} />
    </article>
  );
}

const EarlierExchange = has('history') ? Exchange : memo(Exchange);

function Composer({ isAnswering, onAsk, onStop }) {
  function checkSpelling() {
    if (has('input') && isAnswering) for (const until = performance.now() + 300; performance.now() < until;);
  }
  function submit(event) {
    event.preventDefault();
    onAsk(event.target.elements.text.value);
    event.target.reset();
  }
  return (
    <form onSubmit={submit}>
      <input name="text" aria-label="Message" autoComplete="off" onChange={checkSpelling} />
      {isAnswering && (
        <button type="button" onClick={onStop}>
          Stop
        </button>
      )}
    </form>
  );
}

/** Follows the text while the reader is at its end. */
function useFollowing(thread) {
  useEffect(() => {
    const scroller = thread.current;
    let isFollowing = true;
    scroller.addEventListener('wheel', (event) => (isFollowing &&= event.deltaY >= 0), { passive: true });
    document.addEventListener('submit', () => (isFollowing = true));
    const follow = () => (isFollowing || has('scroll')) && scroller.scrollTo(0, scroller.scrollHeight);
    new ResizeObserver(follow).observe(scroller.firstChild);
  }, [thread]);
}

function Chat() {
  const [earlier, setEarlier] = useState([]);
  const [latest, setLatest] = useState();
  const [isAnswering, setAnswering] = useState(false);
  const [thread, request] = [useRef(), useRef()];
  useFollowing(thread);

  async function ask(question) {
    if (latest) setEarlier([...earlier, latest]);
    setLatest({ question, answer: '' });
    setAnswering(true);
    request.current = new AbortController();
    await streamAnswer(question, request.current.signal, (answer) => setLatest({ question, answer }));
    setAnswering(false);
  }
  const stop = () => (has('stop') ? setAnswering(false) : request.current.abort());

  return (
    <>
      <main ref={thread}>
        <div style={has('layout') ? { '--length': latest?.answer.length } : undefined}>
          {earlier.map((exchange) => (
            <EarlierExchange key={exchange.question} {...exchange} />
          ))}
          {latest && (
            <article key={latest.question}>
              <p className="question">{latest.question}</p>
              <Avatar />
              <Answer text={latest.answer} isAnswering={isAnswering} />
            </article>
          )}
        </div>
      </main>
      <Composer isAnswering={isAnswering} onAsk={ask} onStop={stop} />
    </>
  );
}

createRoot(document.querySelector('#app')).render(<Chat />);
