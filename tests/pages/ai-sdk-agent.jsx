// An agent's chat, as the AI SDK's guide builds one. The tool `place` runs in the page, and any other on the server.
import { useChat } from '@ai-sdk/react';
import { DefaultChatTransport, lastAssistantMessageIsCompleteWithToolCalls } from 'ai';
import { useEffect } from 'react';
import { createRoot } from 'react-dom/client';
import { bracket } from './screen/bracket.js';

/** When each text of the answer first showed. */
window.shown = [];

function Text({ text }) {
  useEffect(() => void shown.push(bracket()), []);
  return <p>{text}</p>;
}

function Agent({ transport, toolMs }) {
  const { messages, sendMessage, addToolOutput } = useChat({
    transport,
    sendAutomaticallyWhen: lastAssistantMessageIsCompleteWithToolCalls,
    onToolCall({ toolCall: { toolName, toolCallId } }) {
      if (toolName === 'place')
        setTimeout(() => addToolOutput({ tool: toolName, toolCallId, output: 'Brest' }), toolMs);
    },
  });
  function send({ key, target, timeStamp }) {
    if (key !== 'Enter') return;
    window.enteredAt = timeStamp;
    sendMessage({ text: target.value });
    target.value = '';
  }
  const show =
    (role) =>
    ({ type, text }, index) =>
      type === 'text' && text && (role === 'user' ? <p key={index}>{text}</p> : <Text key={index} text={text} />);
  return (
    <>
      {messages.map(({ id, role, parts }) => (
        <div key={id}>{parts.map(show(role))}</div>
      ))}
      <input aria-label="Message" onKeyDown={send} />
    </>
  );
}

window.mountAgent = (api, toolMs) =>
  createRoot(document.querySelector('main')).render(
    <Agent transport={new DefaultChatTransport({ api })} toolMs={toolMs} />,
  );
