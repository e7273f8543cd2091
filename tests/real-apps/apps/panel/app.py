import asyncio

import panel as pn
from openai import AsyncOpenAI

pn.extension(js_files={"streamgauge": "/assets/measure.js"})
client = AsyncOpenAI()


async def reply(prompt, user, chat):
    if "look up" in prompt:
        with chat.add_step(title="Searching the library", user="Tools") as step:
            step.stream("Reading three documents")
            await asyncio.sleep(0.6)
    text = ""
    messages = [{"role": "user", "content": prompt}]
    async for chunk in await client.chat.completions.create(model="simulated", messages=messages, stream=True):
        text += chunk.choices[0].delta.content or ""
        if text:
            yield text


pn.chat.ChatInterface(callback=reply).servable()
