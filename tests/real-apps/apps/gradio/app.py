import time
from pathlib import Path

import gradio as gr
from openai import OpenAI

client = OpenAI()


def reply(message, history):
    steps = []
    if "look up" in message:
        gr.Info("Searching the library")
        steps = [gr.ChatMessage("Reading three documents", metadata={"title": "Used the search tool"})]
        yield steps
        time.sleep(0.6)
    text = ""
    messages = [{"role": "user", "content": message}]
    for chunk in client.chat.completions.create(model="simulated", messages=messages, stream=True):
        text += chunk.choices[0].delta.content or ""
        if text:
            yield [*steps, gr.ChatMessage(text)]


demo = gr.ChatInterface(reply, save_history=True, textbox=gr.Textbox(submit_btn=True, stop_btn=True, show_label=False))
gr.set_static_paths([Path("measure.js")])
demo.launch(head='<script src="/gradio_api/file=measure.js"></script>')
