import chainlit as cl
from openai import AsyncOpenAI

client = AsyncOpenAI()


@cl.on_message
async def reply(message: cl.Message):
    if "look up" in message.content:
        async with cl.Step(name="the search tool", type="tool", default_open=True) as step:
            for word in "Reading three documents from the library, one after another".split():
                await step.stream_token(word + " ")
                await cl.sleep(0.08)
    answer = cl.Message(content="")
    messages = cl.chat_context.to_openai()
    async for chunk in await client.chat.completions.create(model="simulated", messages=messages, stream=True):
        if token := chunk.choices[0].delta.content:
            await answer.stream_token(token)
    await answer.send()
