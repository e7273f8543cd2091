import OpenAI from 'openai';

/** Reads a stream with the official client, whose path is added to the base URL as a query. */
window.askOpenAI = async (url, take) => {
  const client = new OpenAI({ baseURL: `${url}?`, apiKey: 'none', dangerouslyAllowBrowser: true });
  const messages = [{ role: 'user', content: 'Tell me something.' }];
  for await (const chunk of await client.chat.completions.create({ model: 'test-model', messages, stream: true })) {
    take(chunk.choices[0]?.delta ?? {});
  }
};
