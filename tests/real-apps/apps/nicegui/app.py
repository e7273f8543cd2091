import asyncio
import os

from nicegui import app, ui
from openai import AsyncOpenAI

client = AsyncOpenAI()
app.add_static_file(local_file="measure.js", url_path="/measure.js")
ui.add_head_html('<script src="/measure.js"></script>', shared=True)


@ui.page("/")
def chat():
    async def send():
        question, box.value = box.value, ""
        with history:
            ui.chat_message(question, name="You", sent=True)
            bubble = ui.chat_message(name="Bot")
            spinner = ui.spinner(type="dots")
        if "look up" in question:
            ui.notify("Searching the library")
            await asyncio.sleep(0.6)
        text = ""
        messages = [{"role": "user", "content": question}]
        async for chunk in await client.chat.completions.create(model="simulated", messages=messages, stream=True):
            text += chunk.choices[0].delta.content or ""
            with bubble.clear():
                ui.markdown(text)
        history.remove(spinner)

    history = ui.column().classes("w-full items-stretch")
    with ui.footer().classes("bg-white"):
        box = ui.input(placeholder="Ask anything").classes("grow").on("keydown.enter", send)
        ui.button("Send", on_click=send)


ui.run(host="127.0.0.1", port=int(os.environ["PORT"]), show=False, reload=False)
