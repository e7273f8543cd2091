from h2o_wave import Q, app, data, main, ui  # uvicorn runs `main`
from openai import AsyncOpenAI

client = AsyncOpenAI()


@app("/")
async def serve(q: Q):
    if not q.client.has_chat:
        q.client.has_chat = True
        q.page["chat"] = ui.chatbot_card(box="1 1 5 7", name="question", data=data("content from_user", t="list"))
    if q.args.question:
        q.page["chat"].data += [q.args.question, True]
        q.page["chat"].data += ["", False]
        await q.page.save()
        text = ""
        messages = [{"role": "user", "content": q.args.question}]
        async for chunk in await client.chat.completions.create(model="simulated", messages=messages, stream=True):
            text += chunk.choices[0].delta.content or ""
            q.page["chat"].data[-1] = [text, False]
            await q.page.save()
    await q.page.save()
