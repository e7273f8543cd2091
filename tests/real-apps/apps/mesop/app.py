import mesop as me
import mesop.labs as mel
from openai import OpenAI

client = OpenAI()


def answer(question: str, history: list[mel.ChatMessage]):
    messages = [{"role": "user", "content": question}]
    for chunk in client.chat.completions.create(model="simulated", messages=messages, stream=True):
        yield chunk.choices[0].delta.content or ""


# Mesop's own Content Security Policy forbids WebAssembly.
@me.page(path="/", security_policy=me.SecurityPolicy(allowed_script_srcs=["'wasm-unsafe-eval'"]))
def page():
    mel.chat(answer, title="Ask anything")
