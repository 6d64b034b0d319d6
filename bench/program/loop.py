import json
import os
import sys

from openai import OpenAI

PROMPT = "You answer questions about a shop's stock. Use the tool."
STOCK = {"kettle": 12, "lamp": 37, "chair": 54, "mirror": 9, "towel": 86, "clock": 23, "pillow": 48, "rug": 5}
PARAMETERS = {"type": "object", "properties": {"item": {"type": "string"}}, "required": ["item"]}
TOOL = {"name": "get_stock", "description": "Gives the number in stock.", "parameters": PARAMETERS}
OPTIONS = {"tools": [{"type": "function", "function": TOOL}], "temperature": 0, "max_tokens": 60}

client, model = OpenAI(api_key="none"), os.environ.get("MODEL", "default")
messages = [{"role": "system", "content": PROMPT}, {"role": "user", "content": sys.argv[1]}]
for step in range(3):
    reply = client.chat.completions.create(model=model, messages=messages, **OPTIONS).choices[0].message
    if not reply.tool_calls:
        break
    for call in reply.tool_calls:
        item = json.loads(call.function.arguments).get("item")
        result = str(STOCK.get(item, "unknown item"))
        messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
print(reply.content)
