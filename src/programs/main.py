"""Answers one input with a model. What the model is sent is in the files beside this one.

    pip install -r requirements.txt
    ENGINE_URL=http://127.0.0.1:8080 MODEL=name python main.py "your input"

# @if variables
Each variable of settings.json follows the input, as NAME=VALUE.
# @end
The reply goes to standard output, and a line for each step to standard error.
An API key goes in ENGINE_KEY.
"""

import json
import os
# @if schema|tools|variables|message
import re
# @end
import sys
# @if builtins|servers
import unicodedata
# @end
# @if servers|scripts
from contextlib import ExitStack
# @end
# @if scripts
from functools import cache, partial
# @end
# @if scripts|!tools
# @else from functools import partial
# @end
from pathlib import Path
from urllib.parse import urlsplit

# @if servers|scripts
from anyio.from_thread import start_blocking_portal
# @end
# @if schema|tools
from jsonschema import Draft7Validator, Draft202012Validator
# @end
# @if servers|scripts
from mcp import ClientSession, StdioServerParameters, stdio_client
# @end
# @if servers
from mcp.client.streamable_http import create_mcp_http_client, streamable_http_client
from mcp.types import PaginatedRequestParams
# @end
from openai import OpenAI

TIMEOUT_SECONDS = 300
HERE = Path(__file__).parent


def read(name):
    return (HERE / name).read_bytes().decode()


SETTINGS = json.loads(read("settings.json"))
# @if schema
SCHEMA = json.loads(read("schema.json"))
# @end
ADDRESS = (os.environ.get("ENGINE_URL") or "http://127.0.0.1:8080").rstrip("/")
ENGINE = OpenAI(
    base_url=ADDRESS if urlsplit(ADDRESS).path else f"{ADDRESS}/v1",
    api_key=os.environ.get("ENGINE_KEY") or "none",
    timeout=TIMEOUT_SECONDS,
    max_retries=2,
)


def log(step, text):
    """Text from a model or a tool is quoted, so that it cannot repaint the terminal."""
    print(f"{step}: {text[:300]!r}", file=sys.stderr)


# @if variables|message
def fill(text, values):
    """One pass, so that a value is never expanded again."""
    return re.sub(r"\{\{([^{}\r\n]+)\}\}", lambda found: values.get(found[1].strip(), found[0]), text)


# @end
def opening_messages(user_input):
    # @if variables|message
    values = {}
    # @end
    # @if variables
    given = dict(pair.partition("=")[::2] for pair in sys.argv[2:]) | dict.fromkeys(SETTINGS["inputNames"], user_input)
    for name in SETTINGS["variables"]:
        if name not in given:
            raise ValueError(f"Add {name}=VALUE after the input.")
        values[name] = given[name]
    system = fill(read("prompt.txt"), values)
    # @else system = read("prompt.txt")
    # @end
    # @if instructions|serverInstructions|appendix
    parts = [
        # @if instructions
        read("instructions.md"),
        # @end
        # @if serverInstructions
        *SERVER_INSTRUCTIONS,
        # @end
        # @if appendix
        read("appendix.txt"),
        # @end
    ]
    for part in filter(str.strip, parts):
        system = system.rstrip("\r\n") + "\n\n" + part if system.strip() else part
    # @end
    messages = [{"role": "system", "content": system}] if system.strip() else []
    # @if examples
    for example in json.loads(read("examples.json")):
        # @if variables
        example["content"] = fill(example["content"], values)
        # @end
        messages.append(example)
    # @end
    # @if message
    return [*messages, {"role": "user", "content": fill(read("message.txt"), values | {"input": user_input})}]
    # @else return [*messages, {"role": "user", "content": user_input}]
    # @end


def ask(messages, **options):
    response = ENGINE.chat.completions.create(
        model=os.environ.get("MODEL") or SETTINGS["model"],
        messages=messages,
        **SETTINGS["sampling"],
        # llama-server's own settings. Leave them out for a server that refuses them.
        extra_body=SETTINGS["llama"] | options,
    )
    reply, usage = response.choices[0], response.usage
    reply.message.content = reply.message.content or ""
    tokens = f" ({usage.prompt_tokens} tokens in, {usage.completion_tokens} out)" if usage else ""
    log(f"model{tokens}", reply.message.content)
    return reply


# @if schema|tools
NOT_JSON = object()
# How a broken rule is told to the model. The variant was scored with these words, in this order.
RULES = {
    "type": "must be {}",
    "const": "must be equal to constant: {}",
    "enum": "must be equal to one of the allowed values: {}",
    "maximum": "must be <= {}",
    "minimum": "must be >= {}",
    "maxLength": "must NOT have more than {} characters",
    "minLength": "must NOT have fewer than {} characters",
    "pattern": 'must match pattern "{}"',
    "format": 'must match format "{}"',
    "maxItems": "must NOT have more than {} items",
    "minItems": "must NOT have fewer than {} items",
    "required": "must have required property '{}'",
    "additionalProperties": 'must NOT have additional properties: "{}"',
}


def parse_json(text):
    try:
        # Python would let NaN pass, which int() refuses.
        return json.loads(text, parse_constant=int)
    except ValueError:
        return NOT_JSON


def to_json(value):
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def rules_first(pairs):
    rank = {rule: index for index, rule in enumerate(RULES)}
    return dict(sorted(pairs, key=lambda pair: len(rank) if isinstance(pair[1], dict) else rank.get(pair[0], len(rank))))


def sentences_of(error):
    rule, wanted = error.validator, error.validator_value
    # @if multiples
    if rule == "multipleOf" and round(error.instance / wanted, 9).is_integer():
        return []  # In binary, 19.99 is not quite a multiple of 0.01.
    # @end
    if rule == "required":
        details = [name for name in wanted if error.message.startswith(repr(name))]
    elif rule == "additionalProperties":
        details = [name for name in error.instance if name not in error.schema.get("properties", {})]
    elif rule == "type" and isinstance(wanted, list):
        details = [",".join(wanted)]
    else:
        details = [to_json(wanted) if rule in ("const", "enum") else wanted]
    place = "/".join(map(str, error.absolute_path)) or "the value"
    return [f"{place} {RULES[rule].format(detail) if rule in RULES else error.message}" for detail in details]


def schema_errors(schema, value):
    """What is wrong with a value, in words for the model. Empty if nothing is."""
    text = to_json(schema)
    dialect = Draft7Validator if re.search(r'draft-07|"items":\[', text) else Draft202012Validator
    validator = dialect(json.loads(text, object_pairs_hook=rules_first), format_checker=dialect.FORMAT_CHECKER)
    return "; ".join([sentence for error in validator.iter_errors(value) for sentence in sentences_of(error)][:8])


# @end
def reply_faults(reply):
    text = reply.message.content.strip()
    if reply.finish_reason == "length":
        return ["it was cut off at the token limit; be shorter"]
    if not text:
        return ["it is empty"]
    # @if schema
    value, wrapping = parse_json(text), ""
    if value is NOT_JSON and (inner := re.search(r"[{\[].*[}\]]", text, re.DOTALL)):
        value, wrapping = parse_json(inner[0]), "there is text around the JSON; remove it"
        if text.startswith("```"):
            wrapping = "the JSON is inside a code fence; remove the fence"
    if value is NOT_JSON:
        return ["it is not valid JSON"]
    return list(filter(None, [wrapping, schema_errors(SCHEMA, value)]))
    # @else return []
    # @end


# @if tools
# @if builtins
NOTES = json.loads(read("notes.json"))


def required(args, parameter):
    value = args.get(parameter)
    if not isinstance(value, str) or not value.strip():
        raise ValueError(f'"{parameter}" must be text, and not empty')
    return value.strip()


def read_note(name):
    if name not in NOTES:
        raise ValueError(f'no note named "{name}"')
    return NOTES[name]


def search_notes(query):
    """The five lines that hold the most words of the query, whatever their case and accents."""
    words = set(re.findall(r"[^\W_]+", without_accents(query).lower()))
    words = {word for word in words if len(word) > 2} or words
    hits = []
    for name, text in NOTES.items():
        for line in filter(None, map(str.strip, text.split("\n"))):
            if score := sum(word in without_accents(f"{name} {line}").lower() for word in words):
                hits.append((score, f"{name}: {line[:299] + '…' if len(line) > 300 else line}"))
    lines = [line for _, line in sorted(hits, key=lambda hit: -hit[0])]
    if len(lines) > 5:
        lines[5:] = [f"[{len(lines) - 5} more not shown]"]
    return "\n".join(lines) or "no match"


# @end
# @if builtins|servers
def without_accents(text):
    return "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))


# @end
# @if skills
def load_skill(name, file=""):
    skill, path = json.loads(read("skills.json"))[name], file.removeprefix("./")
    if path in ("", "SKILL.md"):
        return skill["body"]
    if path not in skill["files"]:
        raise ValueError(f'no file named "{path}". Files: {", ".join(skill["files"]) or "none"}')
    return skill["files"][path]


# @end
# @if servers|scripts
# The MCP SDK is asynchronous. It runs in a thread of its own, so that the rest can be read from top to bottom.
RESOURCES = ExitStack()


def connect(server):
    """Gives a function that sends one request to the server, and the server's greeting."""
    portal = RESOURCES.enter_context(start_blocking_portal())

    def enter(context):
        return RESOURCES.enter_context(portal.wrap_async_context_manager(context))

    def request(method, *args, **named):
        future = portal.start_task_soon(partial(getattr(session, method), *args, **named))
        RESOURCES.callback(future.cancel)
        return future.result(TIMEOUT_SECONDS).model_dump(by_alias=True, exclude_none=True)

    # @if servers
    if "url" in server:
        transport = streamable_http_client(server["url"], http_client=create_mcp_http_client(server["headers"]))
    else:
        transport = stdio_client(StdioServerParameters(**server | {"cwd": HERE / server["cwd"]}))
    # @else transport = stdio_client(StdioServerParameters(**server | {"cwd": HERE / server["cwd"]}))
    # @end
    session = enter(ClientSession(*enter(transport)[:2]))
    return request, request("initialize")


def call_server(request, name, args):
    result = request("call_tool", name, args)
    texts = [block["text"] for block in result["content"] if block["type"] == "text"]
    text = "\n".join(texts) if texts or "structuredContent" not in result else to_json(result["structuredContent"])
    if result.get("isError"):
        raise ValueError(text)
    return text


# @end
# @if scripts
@cache
def script_server():
    """The tools that are written in JavaScript run in `etabli mcp`. It is started only if one is called."""
    return connect(SETTINGS["scripts"])[0]


# @end
# @if ownTools
# Put your own functions here, under the names of the tools that they replace: {"add": lambda a, b: a + b}
FUNCTIONS = {}


def call_own(tool, args):
    """Runs a tool of tools.json."""
    if tool["name"] in FUNCTIONS:
        return FUNCTIONS[tool["name"]](**args)
    # @if scripts
    if "run" in tool:
        return call_server(script_server(), tool["name"], args)
    # @end
    # @if builtins
    if tool.get("builtin") == "list_notes":
        return "\n".join(NOTES) or "no notes"
    if tool.get("builtin") == "read_note":
        return read_note(required(args, "name"))
    if tool.get("builtin") == "search_notes":
        return search_notes(required(args, "query"))
    # @end
    # @if skills
    if "skills" in tool:
        return load_skill(**args)
    # @end
    if "result" not in tool:
        raise ValueError("this tool has no implementation")
    return tool["result"]


TOOLS = [tool | {"call": partial(call_own, tool)} for tool in json.loads(read("tools.json"))]
# @else TOOLS = []
# @end
# @if serverInstructions
SERVER_INSTRUCTIONS = []
# @end


# @if servers
def from_environment(found):
    """${NAME} in servers.json comes from the environment, so that no key is in a file."""
    value = os.environ.get(found[1])
    if not value and found[2] is None:
        raise ValueError(f"Set {found[1]} in the environment.")
    return json.dumps(value)[1:-1] if value else found[2]


def plain(name):
    return re.sub(r"[^A-Za-z0-9_-]", "_", without_accents(name))


def add_server_tools():
    """Starts each server, and adds its tools as wording.json rewords or hides them."""
    listed = []
    for server in json.loads(re.sub(r"\$\{(\w+)(?::-([^}]*))?\}", from_environment, read("servers.json"))):
        # @if serverInstructions
        request, greeting = connect(server)
        SERVER_INSTRUCTIONS.append(greeting.get("instructions", "").strip())
        # @else request, _ = connect(server)
        # @end
        pages = [request("list_tools")]
        while cursor := pages[-1].get("nextCursor"):
            pages.append(request("list_tools", params=PaginatedRequestParams(cursor=cursor)))
        listed += [(server["name"], request, tool) for page in pages for tool in page["tools"]]
    names = [tool["name"] for tool in TOOLS] + [plain(tool["name"]) for _, _, tool in listed]
    wording = json.loads(read("wording.json"))
    for server, request, tool in listed:
        short, long = plain(tool["name"]), plain(f"{server}_{tool['name']}")
        words = wording.pop(long if long in wording else short, {})
        if words.get("hidden"):
            continue
        for name, text in words.get("parameters", {}).items():
            tool["inputSchema"].get("properties", {}).get(name, {})["description"] = text
        TOOLS.append(
            {
                "name": short if names.count(short) == 1 else long,
                "description": words.get("description", tool.get("description", "")),
                "parameters": tool["inputSchema"],
                "confirm": not tool.get("annotations", {}).get("readOnlyHint"),
                "call": partial(call_server, request, tool["name"]),
            }
        )
    # @if skills
    TOOLS.sort(key=lambda tool: "skills" in tool)
    # @end


# @end
# @if approval
def approve():
    """With nobody at the terminal, only ALLOW_CHANGES=1 approves."""
    if os.environ.get("ALLOW_CHANGES") == "1":
        return
    if not sys.stdin.isatty():
        raise ValueError("this tool needs approval, and none was given")
    print("Allow this call? [y/N] ", end="", file=sys.stderr, flush=True)
    if input().strip().lower() != "y":
        raise ValueError("the user refused this call")


# @end
def run_call(name, text):
    """The model only asks for a call. The program checks it, and raises the reason if it is not to be run."""
    tool = next((tool for tool in TOOLS if tool["name"] == name), None)
    if not tool:
        raise ValueError(f'no tool named "{name}". Available: {", ".join(tool["name"] for tool in TOOLS)}')
    args, parameters = parse_json(text.strip() or "{}"), tool["parameters"]
    if args is NOT_JSON:
        raise ValueError(f"the arguments are not valid JSON: {text}")
    if not isinstance(args, dict):
        raise ValueError("invalid arguments: the value must be object")
    openings = ("additionalProperties", "patternProperties", "allOf", "anyOf", "oneOf")
    known = args if any(parameters.get(key, False) is not False for key in openings) else parameters.get("properties", args)
    faults = []
    if invented := [key for key in args if key not in known]:
        faults.append(f"no parameter named {', '.join(invented)}. Parameters: {', '.join(known) or 'none'}")
    if errors := schema_errors(parameters, {key: args[key] for key in args if key in known}):
        faults.append(f"invalid arguments: {errors}")
    if faults:
        raise ValueError("; ".join(faults))
    # @if approval
    if tool.get("confirm"):
        approve()
    # @end
    return tool["call"](args)


def result_of(name, text):
    """A failure is a result too, so that the model can try something else."""
    log("call", f"{name} {text}")
    try:
        value = run_call(name, text)
    except Exception as error:
        value = f"error: {error}"
    result = value if isinstance(value, str) else to_json(value)
    log("result", result)
    # @if skills
    if name == "load_skill":
        return result
    # @end
    notice = f"\n[cut at 4000 characters; the whole has {len(result)}]"
    return result[: 4000 - len(notice)] + notice if len(result) > 4000 else result


def tool_loop(messages):
    """Ask, run the calls, add their results, and ask again with the whole list."""
    keys = ("name", "description", "parameters")
    offered = [{"type": "function", "function": {key: tool[key] for key in keys}} for tool in TOOLS]
    for step in range(1, SETTINGS["maxSteps"] + 1):
        reply = ask(messages, tools=offered)
        calls = [call.to_dict() for call in reply.message.tool_calls or []]
        if not calls:
            return reply
        if step == SETTINGS["maxSteps"]:
            raise ValueError(f"The model still calls tools after {step} steps.")
        messages.append({"role": "assistant", "content": reply.message.content, "tool_calls": calls})
        for call in calls:
            name, text = call["function"]["name"], call["function"]["arguments"]
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": result_of(name, text)})
            if not isinstance(parse_json(text), dict):
                call["function"]["arguments"] = "{}"  # Engines refuse a history with broken arguments.


# @end
def answer(messages):
    # @if constrain
    constraint = {"response_format": {"type": "json_schema", "json_schema": {"name": "reply", "schema": SCHEMA}}}
    # @end
    # @if grammar
    constraint = {"grammar": read("grammar.gbnf")}
    # @end
    # @if constrain|grammar
    # @if tools
    # A constraint would keep the model from calling tools, so the final reply is asked for again under it.
    tool_loop(messages)
    # @end
    reply = ask(messages, **constraint)
    # @end
    # @if constrain|grammar|!tools
    # @else reply = tool_loop(messages)
    # @end
    # @if constrain|grammar|tools
    # @else reply = ask(messages)
    # @end
    for _ in range(SETTINGS["repairs"]):
        if not (faults := reply_faults(reply)):
            break
        # @if schema
        again = "Reply again with the corrected JSON and nothing else."
        # @else again = "Reply again."
        # @end
        request = "\n".join(["Your reply was not accepted:", *(f"- {fault}" for fault in faults), again])
        log("repair", request)
        messages += [{"role": "assistant", "content": reply.message.content}, {"role": "user", "content": request}]
        # @if constrain|grammar
        reply = ask(messages, **constraint)
        # @else reply = ask(messages)
        # @end
    return reply


def main():
    if len(sys.argv) < 2:
        raise ValueError("Give the input as the first argument.")
    # @if servers
    add_server_tools()
    # @end
    reply = answer(opening_messages(sys.argv[1]))
    print(reply.message.content)
    if faults := reply_faults(reply):
        raise ValueError(f"The reply is not valid: {'; '.join(faults)}")


if __name__ == "__main__":
    try:
        main()
    except Exception as error:
        log("failed", str(error) or repr(error))
        sys.exit(1)
    # @if servers|scripts
    finally:
        RESOURCES.close()
    # @end
