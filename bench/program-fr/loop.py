import json
import os
import sys

from openai import OpenAI

PROMPT = "Tu réponds aux questions sur le stock d’un magasin. Utilise l’outil."
STOCK = {"bouilloire": 12, "lampe": 37, "chaise": 54, "miroir": 9, "serviette": 86, "horloge": 23, "oreiller": 48, "coussin": 5}
PARAMETERS = {"type": "object", "properties": {"article": {"type": "string"}}, "required": ["article"]}
TOOL = {"name": "lire_stock", "description": "Donne la quantité en stock.", "parameters": PARAMETERS}
OPTIONS = {"tools": [{"type": "function", "function": TOOL}], "temperature": 0, "max_tokens": 60}

client, model = OpenAI(api_key="none"), os.environ.get("MODEL", "default")
messages = [{"role": "system", "content": PROMPT}, {"role": "user", "content": sys.argv[1]}]
for step in range(3):
    reply = client.chat.completions.create(model=model, messages=messages, **OPTIONS).choices[0].message
    if not reply.tool_calls:
        break
    for call in reply.tool_calls:
        article = json.loads(call.function.arguments).get("article")
        result = str(STOCK.get(article, "article inconnu"))
        messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
print(reply.content)
