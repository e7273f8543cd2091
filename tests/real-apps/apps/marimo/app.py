import marimo

app = marimo.App()


@app.cell
def _():
    import marimo as mo
    from openai import AsyncOpenAI

    client = AsyncOpenAI()

    async def answer(history, config):
        messages = [{"role": "user", "content": history[-1].content}]
        async for chunk in await client.chat.completions.create(model="simulated", messages=messages, stream=True):
            yield chunk.choices[0].delta.content or ""

    chat = mo.ui.chat(answer)
    chat
    return
