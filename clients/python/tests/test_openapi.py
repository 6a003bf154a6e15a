"""Holds the client's routes, parameters and types against the live server's description of itself."""

import inspect
from typing import Literal, get_args, get_origin

import httpx
import pytest
from typing_extensions import get_type_hints, is_typeddict

from loam_memory import Client, types
from loam_memory._errors import _KINDS
from loam_memory._operations import Operations
from loam_memory._upload import Upload

# These are a protocol between stores.
LEFT_OUT_ROUTES = {"/v1/sync/pull", "/v1/sync/push"}
# `kind` is short for `kinds`, and `related` has a method of its own. An erasure refuses `no_private`.
LEFT_OUT_FIELDS = {"recall.kind", "page.kind", "remember().related", "erase.no_private"}
SCALARS = {str: "string", int: "integer", float: "number", bool: "boolean", types.Time: "string"}


@pytest.fixture
def document(server):
    return httpx.get(server.url + "/v1/openapi.json").json()


def drift(document):
    def resolve(schema):
        return document["components"]["schemas"][schema["$ref"].split("/")[-1]] if "$ref" in schema else schema

    def content(part):
        return resolve(part["content"]["application/json"]["schema"])

    def fields(where, ours, theirs):
        for name in ours.keys() | theirs.keys():
            if name in ours and name in theirs:
                yield from compare(f"{where}.{name}", ours[name], theirs[name])
            elif f"{where}.{name}" not in LEFT_OUT_FIELDS:
                yield f"{where}.{name} is only in the {'client' if name in ours else 'server'}"

    def compare(where, hint, schema):
        schema, args = resolve(schema), get_args(hint)
        if hint is object or "type" not in schema:
            return
        kind = schema["type"] if isinstance(schema["type"], str) else schema["type"][0]  # the other is null
        if is_typeddict(hint):
            yield from fields(where, get_type_hints(hint), schema.get("properties", {}))
            if optional := set(schema.get("required", [])) & hint.__optional_keys__:
                yield f"{where} requires {sorted(optional)}"
        elif "items" in schema and len(args) == 1:
            yield from compare(where, args[0], schema["items"])
        elif get_origin(hint) is dict and kind == "object":
            yield from compare(where, args[1], schema["additionalProperties"])
        elif get_origin(hint) is Literal and kind == "string":
            if set(schema.get("enum", args)) != set(args):
                yield f"{where} is one of {schema['enum']}"
        elif SCALARS.get(str if hint == str | None else hint) != kind:
            yield f"{where} is of type {kind}"

    routes = {(method, path): op for path, ops in document["paths"].items() for method, op in ops.items()}
    unused = {route for route in routes if route[1] not in LEFT_OUT_ROUTES}
    for name in [name for name in vars(Operations) if not name.startswith("_")]:
        # Each argument is its own type, so the call shows which type goes to which field.
        describe = getattr(Client, name)
        hints, args, kwargs = get_type_hints(describe), [], {}
        for p in list(inspect.signature(describe).parameters.values())[1:]:
            hint = hints[p.name]
            if p.kind is p.VAR_KEYWORD:
                kwargs |= get_type_hints(get_args(hint)[0])
            elif p.kind is p.KEYWORD_ONLY:
                kwargs[p.name] = hint
            elif p.name == "source":
                args.append(b"")
            elif is_typeddict(hint):
                args.append(get_type_hints(hint))
            else:
                args.append("ID" if p.name == "id" else [types.Draft] if p.name == "drafts" else hint)
        call = describe(None, *args, **kwargs)
        route = ("get" if call.body is None else "post", "/v1/" + call.path.replace("ID", "{id}"))
        if not (op := routes.get(route)):
            yield f"{name} has no route"
            continue
        unused.discard(route)
        is_upload = isinstance(call.body, Upload)
        json_body = {} if is_upload else call.body or {}
        sent = {**call.query, **json_body}
        sent = {k: list[v[0]] if isinstance(v, tuple | list) else bool if v is False else v for k, v in sent.items()}
        query = {p["name"]: p["schema"] for p in op["parameters"] if p["in"] == "query"}
        body = content(op["requestBody"])["properties"] if "requestBody" in op and not is_upload else {}
        in_url = {k: list[str] if sent[k] == dict[str, str] else sent[k] for k in call.query}  # as KEY=VALUE
        yield from fields(name, in_url, query)
        yield from fields(name, {k: sent[k] for k in json_body}, body)
        if "application/jsonl" in op["responses"]["200"]["content"]:  # it has no schema
            continue
        answer = content(op["responses"]["200"])
        answer = answer["properties"][call.pick] if call.pick else answer
        yield from compare(name + "()", get_args(hints["return"])[0], answer)
    yield from (f"{method} {path} has no method" for method, path in unused)


def test_the_client_matches_the_document(document):
    assert list(drift(document)) == []


def test_every_kind_of_error_is_known(document):
    assert set(_KINDS) == set(document["components"]["schemas"]["Problem"]["properties"]["kind"]["enum"])


def test_every_documented_header_can_be_sent(document):
    sent = set()
    transport = httpx.MockTransport(lambda request: sent.update(request.headers) or httpx.Response(200, json={}))
    caller = dict.fromkeys(types.Caller.__annotations__, "x")
    Client("http://loam.invalid", http_options={"transport": transport}, **caller).stats()
    assert {p["name"].lower() for p in document["paths"]["/v1/stats"]["get"]["parameters"]} <= sent


def test_drift_is_noticed(document):
    schemas, paths = document["components"]["schemas"], document["paths"]
    paths["/v1/counts"] = paths.pop("/v1/stats")
    paths["/v1/memories"]["get"]["parameters"].append({"name": "order", "in": "query", "schema": {}})
    del schemas["LookupRequest"]["properties"]["scope"]
    schemas["Erased"]["properties"]["blanked"]["type"] = "string"
    schemas["Page"]["required"].append("next")
    assert sorted(drift(document)) == [
        "erase().blanked is of type string",
        "get /v1/counts has no method",
        "lookup.scope is only in the client",
        "page() requires ['next']",
        "page.order is only in the server",
        "stats has no route",
    ]
