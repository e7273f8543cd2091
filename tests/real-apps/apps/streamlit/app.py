import time

import streamlit as st
from openai import OpenAI

st.html('<script src="/app/static/measure.js"></script>', unsafe_allow_javascript=True)
st.title("Chat")
client = OpenAI()
messages = st.session_state.setdefault("messages", [])

for message in messages:
    with st.chat_message(message["role"]):
        st.markdown(message["content"])

if prompt := st.chat_input("Ask anything"):
    messages.append({"role": "user", "content": prompt})
    with st.chat_message("user"):
        st.markdown(prompt)
    with st.chat_message("assistant"):
        if "look up" in prompt:
            st.toast("Searching the library")
            with st.spinner("Reading three documents"):
                time.sleep(1)
        answer = st.write_stream(client.chat.completions.create(model="simulated", messages=messages, stream=True))
    messages.append({"role": "assistant", "content": answer})
