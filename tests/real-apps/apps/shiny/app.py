import asyncio

from openai import AsyncOpenAI
from shiny.express import ui

client = AsyncOpenAI()
ui.page_opts(title="Chat", fillable=True)
ui.head_content(ui.include_js("measure.js"))
chat = ui.Chat(id="chat")
chat.ui()


async def tokens(prompt):
    messages = [{"role": "user", "content": prompt}]
    async for chunk in await client.chat.completions.create(model="simulated", messages=messages, stream=True):
        if token := chunk.choices[0].delta.content:
            yield token


@chat.on_user_submit
async def reply(prompt: str):
    if "look up" in prompt:
        ui.notification_show("Searching the library")
        await asyncio.sleep(0.6)
    await chat.append_message_stream(tokens(prompt))
