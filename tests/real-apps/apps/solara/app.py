import solara
import solara.lab
from openai import AsyncOpenAI

client = AsyncOpenAI()
history = solara.reactive([])


@solara.lab.task
async def answer(question: str):
    history.value = asked = [*history.value, {"role": "user", "content": question}]
    text = ""
    async for chunk in await client.chat.completions.create(model="simulated", messages=asked, stream=True):
        text += chunk.choices[0].delta.content or ""
        history.value = [*asked, {"role": "assistant", "content": text}]


@solara.component
def Page():
    with solara.Column(style={"width": "100%", "height": "90vh"}):
        with solara.lab.ChatBox():
            for message in history.value:
                with solara.lab.ChatMessage(user=message["role"] == "user"):
                    solara.Markdown(message["content"])
        if answer.pending:
            solara.ProgressLinear()
        if answer.error:
            solara.v.Alert(type="error", children=[str(answer.exception)])
        solara.lab.ChatInput(send_callback=answer, disabled_send=answer.pending)
