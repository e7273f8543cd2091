import { useChat } from '@ai-sdk/react';
import { DefaultChatTransport, TextStreamChatTransport } from 'ai';
import { createRoot } from 'react-dom/client';

function Chat({ transport }) {
  const { messages, sendMessage, stop } = useChat({ transport });
  window.chat = { messages, stop };
  const texts = messages.flatMap(({ parts }) => parts.filter(({ type }) => type === 'text'));
  return (
    <>
      <button onClick={() => sendMessage({ text: 'Why tides?' })}>Ask</button>
      {texts.map(({ text }, index) => (
        <p key={index}>{text}</p>
      ))}
    </>
  );
}

window.mountChat = (api, protocol) => {
  const transport = new (protocol === 'text' ? TextStreamChatTransport : DefaultChatTransport)({ api });
  createRoot(document.querySelector('main')).render(<Chat transport={transport} />);
};
