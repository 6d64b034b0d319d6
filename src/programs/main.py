"""Answers an input with a model. What the model is sent is in the files beside this one.

    # @if serverPackages
    npm install
    # @end
    # @if pythonServers
    python -m venv .venv
    .venv/bin/pip install -r requirements.txt
    .venv/bin/python main.py "your input"

Do not activate .venv: a server then keeps its own Python, which may need another version of mcp.
    # @end
    # @if !pythonServers
    pip install -r requirements.txt
    python main.py "your input"
    # @end

# @if variables
Each variable of settings.json follows the input, as NAME=VALUE.
# @end
The reply goes to standard output, and a line for each step to standard error.
With --inputs FILE in place of the input, each row of the file gets a line of JSON.
It asks the engine and the model of settings.json, or those in ENGINE_URL and MODEL.
An API key goes in ENGINE_KEY.
"""

import csv
import json
# @if servers|scripts
import logging
# @end
import os
import re
import sys
# @if builtins|servers
import unicodedata
# @end
# @if servers|scripts
from contextlib import ExitStack
# @end
# @if tools
from functools import cache, partial
# @else from functools import cache
# @end
from io import StringIO
from pathlib import Path
# @if servers|scripts
from tempfile import TemporaryFile
# @end
from urllib.parse import quote, urlsplit

# @if servers|scripts
from anyio.from_thread import start_blocking_portal
# @end
# @if schema|tools
from jsonschema import Draft7Validator, Draft202012Validator
# @end
# @if servers|scripts
from mcp import Client, MCPError, StdioServerParameters, stdio_client
# @end
# @if servers
from mcp.client.streamable_http import create_mcp_http_client, streamable_http_client
# @end
# @if servers|scripts
from mcp.shared.exceptions import ConnectionClosedError
from mcp.types import ElicitationCapability, ElicitResult
# @end
from openai import APIStatusError, OpenAI
from openai.types.chat import ChatCompletion

TIMEOUT_SECONDS = 300
HERE = Path(__file__).parent


def read(name):
    return (HERE / name).read_bytes().decode()


def to_json(value):
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


SETTINGS = json.loads(read("settings.json"))
# @if french
FRENCH = json.loads(read("french.json"))
# @end
# @if schema
SCHEMA = json.loads(read("schema.json"))
# @end
ADDRESS = (os.environ.get("ENGINE_URL") or SETTINGS["engine"]).rstrip("/")
ENGINE = OpenAI(
    base_url=ADDRESS if urlsplit(ADDRESS).path else f"{ADDRESS}/v1",
    api_key=os.environ.get("ENGINE_KEY") or "none",
    timeout=TIMEOUT_SECONDS,
    max_retries=2,
)
ROOT = ADDRESS.removesuffix("/v1")
MODEL = os.environ.get("MODEL") or SETTINGS["model"]
CUT_OFF = ("length", "model_length", "max_tokens", "model_context_window_exceeded")
NORMAL_END = "stop|tool_calls|function_call|end_turn|stop_sequence|tool_use|complete|eos|eos_token"
# @if servers|scripts
# Each way to spell a server's secret, with what is shown in its place.
SECRETS = {}


def blot(text):
    for secret, name in SECRETS.items():
        text = text.replace(secret, name)
    return text
# @end


def say(phrase, *values):
    """What this program itself tells the model. The variant was scored with these words."""
    # @if french
    return FRENCH["phrases"][phrase].format(*values)
    # @else return phrase.format(*values)
    # @end


def log(step, text):
    """Text from a model or a tool is quoted, so that it cannot repaint the terminal. Gives it without secrets."""
    if len(ENGINE.api_key) >= 6:
        text = text.replace(ENGINE.api_key, "***")
    # @if servers|scripts
    text = blot(text)
    # @end
    print(f"{step}: {text[:300]!r}", file=sys.stderr)
    return text


# @if variables|message
def fill(text, values):
    """One pass, so that a value is never expanded again."""
    return re.sub(r"\{\{([^{}\r\n]+)\}\}", lambda found: values.get(found[1].strip(), found[0]), text)


# @end
def opening_messages(given):
    user_input = given.get("input", "")
    # @if variables|message
    values = {}
    # @end
    # @if variables
    given = given | dict.fromkeys(SETTINGS["inputNames"], user_input)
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
        # @if exampleCalls
        for call in (each["function"] for each in example.get("tool_calls", [])):
            call["name"] = next((tool["name"] for tool in TOOLS if tool.get("original") == call["name"]), call["name"])
        # @end
        messages.append(example)
    # @end
    # @if message
    return [*messages, {"role": "user", "content": fill(read("message.txt"), values | {"input": user_input})}]
    # @else return [*messages, {"role": "user", "content": user_input}]
    # @end


def ask(messages, **options):
    send = find_engine()
    response = ChatCompletion.construct(**send({"model": MODEL, "messages": messages} | options))
    reply, usage = response.choices[0], response.usage
    reason = str(reply.finish_reason).lower()
    if reason in CUT_OFF:
        reply.finish_reason = "length"
    elif not re.fullmatch(NORMAL_END, reason):
        raise ValueError(f"The engine gave up: {reply.finish_reason}")
    content = reply.message.content or ""
    if isinstance(content, list):  # Some services give it in parts.
        content = "".join(part.get("text", "") for part in content)
    reply.message.content = content + (reply.message.refusal or "")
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
    place = "/".join(map(str, error.absolute_path)) or say("the value")
    # @if french
    known = FRENCH["rules"].get(rule)
    rules = [known.format(detail) if known else FRENCH["rules"]["other"].format(rule) for detail in details]
    # @else rules = [RULES[rule].format(detail) if rule in RULES else error.message for detail in details]
    # @end
    if rule == "format" and wanted in ("time", "date-time") and re.search(r"(^|[Tt ])\d\d:\d\d[\d:.]*$", error.instance):
        rules[0] += say(", but the time zone is missing (as in 09:30:00Z or 09:30:00+01:00)")
    return [f"{place} {each}" for each in rules]


def schema_errors(schema, value):
    """What is wrong with a value, in words for the model. Empty if nothing is."""
    text = re.sub(r"(?<!\\)\\\\z", r"\\\\Z", to_json(schema))  # Pydantic's \z is Python's \Z.
    dialect = Draft7Validator if re.search(r'draft-07|"items":\[', text) else Draft202012Validator
    validator = dialect(json.loads(text, object_pairs_hook=rules_first), format_checker=dialect.FORMAT_CHECKER)
    return "; ".join([sentence for error in validator.iter_errors(value) for sentence in sentences_of(error)][:8])


# @end
def reply_faults(reply):
    text = reply.message.content.strip()
    if reply.finish_reason == "length":
        return [say("it was cut off at the token limit; be shorter")]
    if not text:
        return [say("it is empty")]
    # @if schema
    value, wrapping = parse_json(text), ""
    if value is NOT_JSON and (inner := re.search(r"[{\[].*[}\]]", text, re.DOTALL)):
        value, wrapping = parse_json(inner[0]), say("there is text around the JSON; remove it")
        if text.startswith("```"):
            wrapping = say("the JSON is inside a code fence; remove the fence")
    if value is NOT_JSON:
        return [say("it is not valid JSON")]
    return list(filter(None, [wrapping, schema_errors(SCHEMA, value)]))
    # @else return []
    # @end


# @if tools
def resolved_root(schema):
    """Pydantic puts the parameters of a recursive model behind a `$ref`."""
    for key in [] if "properties" in schema else schema.get("$ref", "").split("/")[1:]:
        schema = schema.get(key, schema)
    return schema


def free_name(base, taken):
    name, count = base, 1
    while name in taken:
        count += 1
        name = f"{base}_{count}"
    return name


# @if builtins
NOTES = json.loads(read("notes.json"))


def required(args, parameter):
    value = args.get(parameter)
    if not isinstance(value, str) or not value.strip():
        raise ValueError(say('"{}" must be text, and not empty', parameter))
    return value.strip()


def read_note(name):
    if name not in NOTES:
        raise ValueError(say('no note named "{}"', name))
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
        lines[5:] = [say("[{} more not shown]", len(lines) - 5)]
    return "\n".join(lines) or say("no match")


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
        raise ValueError(say('no file named "{}". Files: {}', path, ", ".join(skill["files"]) or say("none")))
    return skill["files"][path]


# @end
# @if servers|scripts
# The MCP SDK is asynchronous. It runs in a thread of its own, so that the rest can be read from top to bottom.
RESOURCES = ExitStack()
# What the servers wrote to standard error. It is kept whole, since a secret may come in two pieces.
SERVER_LOGS = []
# The SDK would log what a server sends, secrets and all.
logging.getLogger().addHandler(logging.NullHandler())


class ServerFailure(Exception):
    """Unlike a tool's failure, this is not for the model to read."""


def cause_of(error):
    """The SDK wraps it in groups."""
    return cause_of(error.exceptions[0]) if hasattr(error, "exceptions") else error


async def decline(_context, _question):
    return ElicitResult(action="decline")


def transport_to(server):
    # @if servers
    if "url" in server:
        return streamable_http_client(server["url"], http_client=create_mcp_http_client(server["headers"]))
    # @end
    SERVER_LOGS.append(TemporaryFile())
    return stdio_client(StdioServerParameters(**server | {"cwd": HERE / server["cwd"]}), SERVER_LOGS[-1])


def connect(server):
    """Gives a function that sends one request to the server, and the server's instructions."""
    portal = RESOURCES.enter_context(start_blocking_portal())

    def greet(mode):
        questions = {"elicitation_callback": decline, "elicitation_capabilities": ElicitationCapability(form={})}
        client = Client(transport_to(server), mode=mode, validate_tool_results=False, **questions)
        return RESOURCES.enter_context(portal.wrap_async_context_manager(client))

    def request(method, *args, **named):
        future = portal.start_task_soon(partial(getattr(client, method), *args, **named))
        RESOURCES.callback(future.cancel)
        return future.result(TIMEOUT_SECONDS).model_dump(mode="json", by_alias=True, exclude_none=True)

    try:
        client = greet("legacy" if server.get("legacy") else "auto")
    except Exception as error:
        if not isinstance(cause_of(error), ConnectionClosedError):
            raise
        client = greet("legacy")  # Some old servers exit when they are asked about the newer protocol.
    return request, client.instructions or ""


def block_text(block):
    if block["type"] == "resource_link":
        return say("[resource {}: {}]", block["name"], block["uri"])
    part = block.get("resource", block)
    if "text" in part:
        return part["text"]
    size = len(part.get("blob", part.get("data")).rstrip("=")) * 3 // 4
    return say("[{}, {} bytes, not shown]", part.get("mimeType", "binary"), size)


def spaced(text):
    """With a space around each word, sign and number, and with one spelling for 12.5 and 12.50, or True and true."""
    parts = re.findall(r"-?\d+(?:\.\d+)?(?:e[+-]?\d+)?|[^\W\d_]+|\S", text.lower())
    return " ".join(["", *(f"{float(part):.17g}" if re.search(r"\d[.e]", part) else part for part in parts), ""])


def holds_values(text, structured):
    unescaped = re.sub(r'(\\u[0-9a-fA-F]{4}|\\["\\/bfnrt])+', lambda escapes: json.loads(f'"{escapes[0]}"'), text)
    said = spaced(f"{text} {unescaped}")

    def holds(value):
        if isinstance(value, (dict, list)):
            return all(map(holds, value.values() if isinstance(value, dict) else value))
        return value is None or spaced(str(value)) in said

    return len(text) > 4000 or (text.strip() != "" and holds(structured))


def call_server(request, name, args):
    try:
        result = request("call_tool", name, args)
    except Exception as error:
        if type(error) is MCPError:
            raise ValueError(blot(str(error))) from None
        raise ServerFailure(f"The server of {name} failed: {type(error).__name__}") from None
    texts = [block_text(block) for block in result["content"]]
    if "structuredContent" in result and not holds_values("\n".join(texts), result["structuredContent"]):
        # The variant was scored with 12.0 written as 12.
        texts.append(re.sub(r'("(?:[^"\\]|\\.)*")|\.0\b', r"\1", to_json(result["structuredContent"])))
    text = blot("\n".join(texts))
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
        return "\n".join(NOTES) or say("no notes")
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
        raise ValueError(say("this tool has no implementation"))
    return tool["result"]


TOOLS = [tool | {"call": partial(call_own, tool)} for tool in json.loads(read("tools.json"))]
# @else TOOLS = []
# @end
# @if serverInstructions
SERVER_INSTRUCTIONS = []
# @end


# @if servers
def note_secret(name, value):
    """A variable is a secret if settings.json lists it, or if it looks like a key. So is the password in an address."""
    parts = re.split("[_-]", value)
    is_mixed = any(len(part) >= 12 and re.search(r"\d", part) and re.search("[A-Za-z]", part) for part in parts)
    is_key = name in SETTINGS["secrets"] or (is_mixed and re.fullmatch(r"[\w+=-]{20,}", value, re.ASCII))
    password = re.search(r"://[^/:@\s]*:([^/@\s]+)@", value)
    secret = value if is_key else password[1] if password else ""
    if len(secret) >= 6:
        for spelling in (secret, to_json(secret)[1:-1], quote(secret, safe="!*'()"), repr(secret)[1:-1]):
            SECRETS[spelling] = f"${{{name}}}"


def from_environment(found):
    """${NAME} in servers.json comes from the environment, so that no key is in a file."""
    value = os.environ.get(found[1], "")
    if not value and found[2] is None:
        raise ValueError(f"Set {found[1]} in the environment.")
    note_secret(found[1], value)
    return json.dumps(value)[1:-1] if value else found[2]


def plain(name):
    """What every engine takes as a tool's name."""
    return re.sub(r"^(?![A-Za-z_])", "_", re.sub(r"[^A-Za-z0-9_-]", "_", without_accents(name)))[:64]


def blot_description(part):
    return part | {"description": blot(part["description"])} if isinstance(part.get("description"), str) else part


def list_server_tools():
    """Starts each server. Tools that would share a name get their server's in front."""
    listed = []
    for server in json.loads(re.sub(r"\$\{([A-Za-z_]\w*)(?::-([^}]*))?\}", from_environment, read("servers.json"))):
        # @if serverInstructions
        request, instructions = connect(server)
        SERVER_INSTRUCTIONS.append(blot(instructions).strip())
        # @else request, _ = connect(server)
        # @end
        pages = [request("list_tools")]
        while cursor := pages[-1].get("nextCursor"):
            pages.append(request("list_tools", cursor=cursor))
        tools = [tool for page in pages for tool in page["tools"]]
        for tool in json.loads(to_json(tools), object_hook=blot_description):
            short, long = plain(tool["name"]), plain(f"{server['name']}_{tool['name']}")[:61]
            listed.append(tool | {"short": short, "long": long, "call": partial(call_server, request, tool["name"])})
    taken = list(SETTINGS["takenNames"])
    wanted = taken + [tool["short"] for tool in listed]
    for tool in listed:
        tool["name"] = free_name(tool["short"] if wanted.count(tool["short"]) == 1 else tool["long"], taken)
        taken.append(tool["name"])
    return listed


def add_server_tools():
    """Adds the servers' tools as wording.json renames, rewords or hides them. Their calls act on real data."""
    TOOLS[:] = [tool for tool in TOOLS if "inputSchema" not in tool]  # Without those of an earlier row.
    # @if serverInstructions
    SERVER_INSTRUCTIONS.clear()
    # @end
    listed, wording = list_server_tools(), json.loads(read("wording.json"))
    for tool in listed:
        is_first = tool is next(other for other in listed if other["short"] == tool["short"])
        keys = [tool["long"], tool["name"], *([tool["short"]] if is_first else [])]
        others = [other["name"] for other in listed if other is not tool]
        words = next((wording[key] for key in keys if key in wording and key not in others), None) or {}
        if words.get("hidden"):
            continue
        # The model reads the keys in their order, and the variant was scored with these first.
        schema = tool["inputSchema"]
        parameters = {key: schema[key] for key in ("type", "properties", "required") if key in schema} | schema
        for name, text in words.get("parameters", {}).items():
            resolved_root(parameters).get("properties", {}).get(name, {})["description"] = text
        description = words.get("description", tool.get("description", ""))
        confirm = not tool.get("annotations", {}).get("readOnlyHint")
        tool = tool | {"name": words.get("name") or tool["name"], "original": tool["name"]}
        TOOLS.append(tool | {"description": description, "parameters": parameters, "confirm": confirm})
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
        raise ValueError(say("this tool needs approval, and none was given"))
    print("Allow this call? [y/N] ", end="", file=sys.stderr, flush=True)
    if input().strip().lower() != "y":
        raise ValueError(say("the user refused this call"))


# @end
def run_call(name, text):
    """The model only asks for a call. The program checks it, and raises the reason if it is not to be run."""
    tool = next((tool for tool in TOOLS if tool["name"] == name), None)
    if not tool:
        raise ValueError(say('no tool named "{}". Available: {}', name, ", ".join(tool["name"] for tool in TOOLS)))
    args, parameters = parse_json(text.strip() or "{}"), tool["parameters"]
    if args is NOT_JSON:
        raise ValueError(say("the arguments are not valid JSON: {}", text[:199] + "…" if len(text) > 200 else text))
    if not isinstance(args, dict):
        raise ValueError(say("invalid arguments: {}", schema_errors({"type": "object"}, args)))
    openings = ("additionalProperties", "unevaluatedProperties", "patternProperties", "allOf", "anyOf", "oneOf")
    takes_any = any(resolved_root(parameters).get(key, False) is not False for key in (*openings, "$ref", "if"))
    known = args if takes_any else resolved_root(parameters).get("properties", args)
    faults = []
    if invented := [key for key in args if key not in known]:
        faults.append(say("no parameter named {}. Parameters: {}", ", ".join(invented), ", ".join(known) or say("none")))
    if errors := schema_errors(parameters, {key: args[key] for key in args if key in known}):
        faults.append(say("invalid arguments: {}", errors))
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
    # @if servers|scripts
    except ServerFailure:
        raise
    # @end
    except Exception as error:
        value = say("error: {}", error)
    result = value if isinstance(value, str) else to_json(value)
    log("result", result)
    # @if skills
    if any(tool["name"] == name and "skills" in tool for tool in TOOLS):
        return result
    # @end
    # The bench counts as JavaScript does, where an emoji is two characters.
    units = result.encode("utf-16-le", "replace")
    notice = say("\n[cut at {} characters; the whole has {}]", 4000, len(units) // 2)
    return units[: 2 * (4000 - len(notice))].decode("utf-16-le", "ignore") + notice if len(units) > 8000 else result


def tool_loop(messages):
    """Ask, run the calls, add their results, and ask again with the whole list."""
    fields = ("name", "description", "parameters")
    offered = [{"type": "function", "function": {key: tool[key] for key in fields}} for tool in TOOLS]
    for step in range(1, SETTINGS["maxSteps"] + 1):
        reply = ask(messages, tools=offered) if offered else ask(messages)
        message = reply.message.to_dict()
        calls = message.get("tool_calls")
        if not calls:
            return reply
        if step == SETTINGS["maxSteps"]:
            raise ValueError(f"The model still calls tools after {step} steps.")
        # Without its reasoning, a model that thinks loses its plan.
        keys = [key for key in ("reasoning_content", "reasoning", "thinking") if message.get(key)][:1]
        reasoning = {key: message[key] for key in (*keys, "reasoning_details") if message.get(key)}
        messages.append({"role": "assistant", "content": reply.message.content, "tool_calls": calls} | reasoning)
        for call in calls:
            # Some engines give no id, or the same one twice.
            call["id"] = free_name(call.get("id") or "call", [each.get("tool_call_id") for each in messages])
            name, text = call["function"]["name"], call["function"]["arguments"]
            is_cut = reply.finish_reason == "length" and parse_json(text.strip() or "{}") is NOT_JSON
            content = say("error: {}", reply_faults(reply)[0]) if is_cut else result_of(name, text)
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": content})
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
    if TOOLS:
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
        again = say("Reply again with the corrected JSON and nothing else.")
        # @else again = say("Reply again.")
        # @end
        request = "\n".join([say("Your reply was not accepted:"), *(f"- {fault}" for fault in faults), again])
        log("repair", request)
        messages += [{"role": "assistant", "content": reply.message.content}, {"role": "user", "content": request}]
        # @if constrain|grammar
        reply = ask(messages, **constraint)
        # @else reply = ask(messages)
        # @end
    return reply


def failure(error, reply=None):
    # @if servers|scripts
    for file in SERVER_LOGS:
        file.seek(0)
        for line in blot(file.read().decode(errors="replace")).splitlines()[-20:]:
            log("server", line)
    error = cause_of(error)
    # @end
    return {"reply": reply, "error": log("failed", str(error) or repr(error))}


def run(given):
    """Answers one input from a fresh start. Gives the reply, and the error if there is one."""
    try:
        # @if servers|scripts
        with RESOURCES:
            SERVER_LOGS.clear()
            # @if scripts
            script_server.cache_clear()
            # @end
            # @if servers
            add_server_tools()
            # @end
            reply = answer(opening_messages(given))
        # @else reply = answer(opening_messages(given))
        # @end
    except Exception as error:
        return failure(error)
    if faults := reply_faults(reply):
        return failure(f"The reply is not valid: {'; '.join(faults)}", reply.message.content)
    return {"reply": reply.message.content, "error": None}


def rows_in(path):
    """The rows of a file, as texts by their headings."""
    text, kind = path.read_bytes().decode("utf-8-sig", "replace"), path.suffix.lower()
    if kind not in (".csv", ".tsv", ".jsonl", ".txt") or re.search("[\0\ufffd]", text):
        raise ValueError("Save the file in UTF-8, as .csv, .tsv, .jsonl or .txt.")
    lines = [line for line in re.split("[\r\n]", text) if line.strip()]
    if kind == ".txt" or not lines:
        return [{next(iter(SETTINGS["columns"]), "input"): line} for line in lines]
    if kind == ".jsonl":
        return [json_row(line, number) for number, line in enumerate(lines, 1)]
    csv.field_size_limit(len(text))
    table = csv.reader(StringIO(text, newline=""), delimiter=max(",;\t", key=lines[0].count), strict=True)
    try:
        header, *rows = [cells for cells in table if "".join(cells).strip()] or [[]]
    except csv.Error:
        raise ValueError("A quote in the file is not closed, or has text after it.") from None
    for number, cells in enumerate(rows, 1):
        if "".join(cells[len(header) :]).strip():
            raise ValueError(f"Row {number} has more cells than the header. Put quotes around its text.")
    return [dict(zip(header, cells)) for cells in rows]


def json_row(line, number):
    try:
        row = json.loads(line)
        # A number keeps its digits: 1.50 is sent as that.
        texts = json.loads(line, parse_int=str, parse_float=str)
        row, texts = ({**each, **each.get("vars", {})} for each in (row, texts))
    except (ValueError, TypeError):
        raise ValueError(f"Row {number} is not a JSON object on one line.") from None
    return {key: text if isinstance(text, str) else to_json(row[key]) for key, text in texts.items() if text is not None}


def values_in(row):
    """What a row gives the input and the variables, under the headings of settings.json or under their own names."""
    cells = {heading.strip().lower(): cell for heading, cell in row.items() if cell.strip()}
    headings = {"history": "history", "turns": "turns"} | SETTINGS["columns"]
    found = {name: cells.get(heading.lower()) or cells.get(name.lower()) for name, heading in headings.items()}
    return {name: cell if name == "input" else cell.strip() for name, cell in found.items() if cell}


def row_fault(row):
    if row.get("history", "[]") != "[]" or re.match(r"\[[^\]]", row.get("turns", "")):
        return "The row is a conversation, and this program answers single inputs."
    return next((f'The row has no "{heading}".' for name, heading in SETTINGS["columns"].items() if name not in row), None)


def run_file(path, given):
    """Prints each row's result as soon as it has it."""
    rows = [given | values_in(row) for row in rows_in(Path(path))]
    for name, heading in SETTINGS["columns"].items():
        if not any(name in row for row in rows):
            raise ValueError(f'No row has "{heading}". In a table, the first line must name the columns.')
    sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    failed = 0
    for number, row in enumerate(rows, 1):
        result = {"reply": None, "error": log("failed", fault)} if (fault := row_fault(row)) else run(row)
        print(to_json({"row": number, "input": row.get("input", "")} | result), flush=True)
        failed += result["error"] is not None
    if failed:
        raise ValueError(f"{failed} of {len(rows)} rows.")


def main(args):
    has_file = args[:1] == ["--inputs"]
    first, *pairs = (args[1:] if has_file else args) or [None]
    if first is None:
        raise ValueError("Give the input as the first argument, or --inputs FILE.")
    given = dict(pair.split("=", 1) for pair in pairs if "=" in pair)
    if has_file:
        return run_file(first, given)
    result = run(given | {"input": first})
    if result["reply"] is not None:
        print(result["reply"])
    if result["error"] is not None:
        sys.exit(1)


# The rest is how each kind of engine is spoken to.


def give_way(body, complaint):
    """Changes the one setting that an engine complains of. False if there is none."""
    # @if constrain
    schema_format = body.get("response_format", {}).get("json_schema", {})
    if "strict" in schema_format and re.search("(?i)strict|invalid (json )?schema", complaint):
        return schema_format.pop("strict")
    # @end
    # @if tools
    if "set reasoning_effort to 'none'" in complaint and "reasoning_effort" not in body:
        body["reasoning_effort"] = "none"
        return True
    # @end
    refusal = "support|unknown|unrecogni|unexpected|permitted|allowed|deprecated|unavailable|both"
    if not re.search(refusal, complaint, re.IGNORECASE):
        return False
    optional = ["seed", "top_p", "temperature", "max_tokens", "think", "response_format", "typical_p"]
    # @if tools
    optional += ["reasoning_content", "reasoning_details", "reasoning"]
    # @end
    for name in optional:
        holders = [part for part in (body, body.get("options", {}), *body["messages"]) if name in part]
        if holders and re.search(rf"\b{name}(ing)?\b", complaint):
            if name == "max_tokens" and "max_completion_tokens" in complaint:
                body["max_completion_tokens"] = body[name]
            for part in holders:
                del part[name]
            return True
    return False


def post(route, body):
    try:
        return ENGINE.post(route, body=body, cast_to=object)
    except APIStatusError as error:
        complaint = f"{error.status_code} {error.response.text}"
        if error.status_code not in (400, 422) or not give_way(body, complaint):
            raise ValueError(complaint) from None
        log("refused", complaint)
        return post(route, body)


def about(route, body=None):
    """What an engine says of itself. Empty if it has no such route."""
    try:
        answer = ENGINE.post(route, body=body, cast_to=object) if body else ENGINE.get(route, cast_to=object)
    except APIStatusError as error:
        if error.status_code == 503:
            raise
        return {}
    return answer if isinstance(answer, dict) else {}


def llama_effort(props):
    """Some models have levels of thinking in place of a switch."""
    template = props.get("chat_template", "")
    levels = props.get("chat_template_caps", {}).get("reasoning_effort_levels")
    # An older server lists none, and a template that prints any word seems to have them all.
    if levels is None or ("none" in levels and not re.search("[\"']none[\"']", template)):
        levels = ["low", "medium"] if "reasoning_effort" in template else []
    if "enable_thinking" in template or not levels:
        return None
    if not SETTINGS["think"]:
        return levels[0]
    return "medium" if "medium" in levels[1:] else levels[-1] if levels[1:] else None


def to_llama(props):
    if props.get("role") == "router":
        props = about(f"{ROOT}/props?model={quote(MODEL, safe='')}")
    thinking = {"enable_thinking": SETTINGS["think"]}
    if effort := llama_effort(props):
        thinking["reasoning_effort"] = effort
    settings = SETTINGS["sampling"] | SETTINGS["llama"] | {"chat_template_kwargs": thinking}
    return lambda body: post("/chat/completions", body | settings)


def ollama_think(shown):
    thinking, family = shown.get("thinking") or {}, shown.get("details", {}).get("family")
    levels = thinking.get("values") or (["low", "medium"] if family in ("gptoss", "gpt-oss") else [])
    if not levels or not isinstance(levels[0], str) or False in levels:
        return SETTINGS["think"]
    if not SETTINGS["think"]:
        return levels[0]
    return thinking["default"] if thinking.get("default") in levels[1:] else levels[-1]


def to_ollama():
    """Only Ollama's own API takes all the settings. Its messages differ a little from OpenAI's."""
    shown = about(f"{ROOT}/api/show", {"model": MODEL})
    options = {key.replace("max_tokens", "num_predict"): value for key, value in SETTINGS["sampling"].items()}
    options |= SETTINGS["ollama"]
    # Some versions refuse this one, so it is turned off only for a model that turns it on.
    if re.search(r"(?m)^typical_p\s", shown.get("parameters", "")):
        options["typical_p"] = 1
    settings = {"think": ollama_think(shown), "truncate": False, "shift": False, "stream": False, "options": options}

    def send(body):
        # @if tools|examples
        body["messages"] = ollama_messages(body["messages"])
        # @end
        # @if constrain
        if "response_format" in body:
            body["format"] = body.pop("response_format")["json_schema"]["schema"]
        # @end
        # @if grammar
        body.pop("grammar", None)
        # @end
        answer = post(f"{ROOT}/api/chat", body | settings)
        # @if tools
        for call in answer["message"].get("tool_calls", []):
            call["type"], call["function"]["arguments"] = "function", to_json(call["function"]["arguments"])
        # @end
        usage = {"prompt_tokens": answer.get("prompt_eval_count"), "completion_tokens": answer.get("eval_count")}
        return {"choices": [{"message": answer["message"], "finish_reason": answer.get("done_reason")}], "usage": usage}

    return send


# @if tools|examples
def ollama_messages(messages):
    names = {}

    def convert(part):
        if part.get("role") == "tool":
            return part | {"tool_name": names.get(part["tool_call_id"])}
        if part.get("type") != "function":
            return part
        names[part["id"]] = name = part["function"]["name"]
        return {"id": part["id"], "function": {"name": name, "arguments": json.loads(part["function"]["arguments"])}}

    return json.loads(json.dumps(messages), object_hook=convert)


# @end
def to_service():
    # @if constrain
    # OpenAI, Mistral and OpenRouter take a schema as a mere hint, unless it is `strict`.
    needs_strict = re.search('"owned_by":"(system|openai[^"]*|mistralai)"|"canonical_slug"', to_json(about("/models")))

    # @end
    def send(body):
        # @if constrain
        if needs_strict and "response_format" in body:
            body["response_format"]["json_schema"]["strict"] = True
        # @end
        # @if grammar
        body.pop("grammar", None)
        # @end
        return post("/chat/completions", body | SETTINGS["sampling"])

    return send


@cache
def find_engine():
    """Gives a function that sends a request, with the settings in the form that this engine takes."""
    props = about(f"{ROOT}/props")
    if "default_generation_settings" in props or props.get("role") == "router":
        return to_llama(props)
    is_ollama = "version" in about(f"{ROOT}/api/version") and "models" in about(f"{ROOT}/api/tags")
    return to_ollama() if is_ollama else to_service()


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except Exception as error:
        log("failed", str(error))
        sys.exit(1)
