// React, over a format that is known: the record must come from the format, and only once.
import {
  AssistantRuntimeProvider,
  ComposerPrimitive,
  MessagePrimitive,
  ThreadPrimitive,
  useLocalRuntime,
} from '@assistant-ui/react';
import { createRoot } from 'react-dom/client';
import OpenAI from 'openai';

const client = new OpenAI({ baseURL: `${location.origin}/v1`, apiKey: 'none', dangerouslyAllowBrowser: true });

const adapter = {
  async *run({ messages, abortSignal }) {
    const history = messages.map(({ role, content }) => ({ role, content: content[0].text }));
    let text = '';
    for await (const chunk of await client.chat.completions.create(
      {
        model: 'simulated',
        messages: history,
        stream: true,
      },
      { signal: abortSignal },
    )) {
      text += chunk.choices[0].delta.content ?? '';
      yield { content: [{ type: 'text', text }] };
    }
  },
};

const Message = () => (
  <MessagePrimitive.Root>
    <MessagePrimitive.Parts />
  </MessagePrimitive.Root>
);

const Chat = () => (
  <AssistantRuntimeProvider runtime={useLocalRuntime(adapter)}>
    <ThreadPrimitive.Root>
      <ThreadPrimitive.Messages components={{ Message }} />
      <ComposerPrimitive.Root>
        <ComposerPrimitive.Input />
        <ComposerPrimitive.Send>Send</ComposerPrimitive.Send>
        <ThreadPrimitive.If running>
          <ComposerPrimitive.Cancel>Stop</ComposerPrimitive.Cancel>
        </ThreadPrimitive.If>
      </ComposerPrimitive.Root>
    </ThreadPrimitive.Root>
  </AssistantRuntimeProvider>
);

createRoot(document.body.appendChild(document.createElement('div'))).render(<Chat />);
