"""Writes the package's records and methods from docs/openapi.json. `--check` only compares.

Run it with a Python that has ruff, such as target/lint-tools/bin/python.
"""

import json
import keyword
import re
import subprocess
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Schema = dict[str, Any]

PROJECT = Path(__file__).resolve().parent.parent
PACKAGE = PROJECT / "python" / "remanent"
DOCUMENT = json.loads((PROJECT.parent.parent / "docs" / "openapi.json").read_text("utf-8"))
SCHEMAS: dict[str, Schema] = DOCUMENT["components"]["schemas"]

NOTE = "Generated from docs/openapi.json by tools/generate.py."
# These operations stream, so their methods are not generated.
STREAMS = {"export_memory", "import_memory", "watch_files"}
PLAIN = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None"}
WIDTH = 100


class Records:
    """The named types that are needed, each after those that it uses."""

    def __init__(self) -> None:
        self.definitions: dict[str, str] = {}

    def type_of(self, schema: Schema | bool, is_argument: bool = False) -> str:
        if isinstance(schema, bool):
            return "Any"
        if "$ref" in schema:
            return self.named(schema["$ref"].rpartition("/")[2])
        if (values := literals(schema)) is not None:
            return f"Literal[{', '.join(map(json.dumps, values))}]"
        choices = schema.get("anyOf") or schema.get("oneOf")
        if isinstance(schema.get("type"), list):
            choices = [{**schema, "type": kind} for kind in schema["type"]]
        if choices:
            return " | ".join(self.type_of(choice, is_argument) for choice in choices)
        kind = schema.get("type")
        if kind == "array":
            item = self.type_of(schema.get("items", True), is_argument)
            return f"{'Sequence' if is_argument else 'list'}[{item}]"
        if kind == "object":
            value = self.type_of(schema.get("additionalProperties", True), is_argument)
            return f"{'Mapping' if is_argument else 'dict'}[str, {value}]"
        if kind == "string" and is_argument and schema.get("format") == "date-time":
            return "datetime | str"
        return PLAIN.get(str(kind), "Any")

    def named(self, name: str) -> str:
        if name not in self.definitions:
            self.definitions[name] = self.define(name, SCHEMAS[name])
        return name

    def define(self, name: str, schema: Schema) -> str:
        if schema.get("type") == "object":
            return self.record(name, schema)
        choices = schema.get("oneOf", [{}])
        if "properties" not in choices[0]:
            return f"{name} = {self.type_of(schema)}"
        tags = [next(iter(choice["properties"].values()))["const"] for choice in choices]
        names = [name.removesuffix("Event") + tag.title() for tag in tags]
        records = map(self.record, names, choices)
        return "\n\n".join([*records, f"{name} = {' | '.join(names)}"])

    def record(self, name: str, schema: Schema) -> str:
        fields = {}
        for field, inner in schema.get("properties", {}).items():
            # Only input-only records may hold non-JSON types such as `datetime`.
            kind = self.type_of(inner, is_argument=name.startswith("New"))
            is_required = field in schema.get("required", [])
            fields[field] = kind if is_required else repr(f"NotRequired[{kind}]")
        if any(map(keyword.iskeyword, fields)):
            table = ", ".join(f'"{field}": {kind}' for field, kind in fields.items())
            return f'{name} = TypedDict("{name}", {{{table}}})'
        lines = list(docstring(schema.get("description", ""), 4))
        for field, kind in fields.items():
            lines += wrapped(describe(schema["properties"][field]), 4, "# ", "# ")
            lines.append(f"    {field}: {kind}")
        return "\n".join([f"class {name}(TypedDict):", *(lines or ["    pass"])])


def literals(schema: Schema) -> list[Any] | None:
    choices = schema.get("oneOf", [schema])
    if all("const" in choice or "enum" in choice for choice in choices):
        return [value for it in choices for value in it.get("enum") or [it["const"]]]
    return None


def describe(schema: Schema | bool) -> str:
    if isinstance(schema, bool):
        return ""
    default = schema.get("default")
    has_default = isinstance(default, int | float) and default
    return (
        f"{schema.get('description', '')}{f' Default: {default}.' if has_default else ''}".strip()
    )


def wrapped(text: str, indent: int, first: str = "", rest: str = "") -> list[str]:
    margin = " " * indent
    return textwrap.wrap(
        text, WIDTH - 3, initial_indent=margin + first, subsequent_indent=margin + rest
    )


def docstring(text: str, indent: int, arguments: tuple[str, ...] = ()) -> Iterator[str]:
    lines = wrapped(text, indent, '"""')
    if arguments:
        lines.append("")
        lines += [line for each in arguments for line in wrapped(each, indent, "", "    ")]
    if len(lines) == 1:
        yield lines[0] + '"""'
    elif lines:
        yield from [*lines, " " * indent + '"""']


def inputs(operation: Schema) -> tuple[dict[str, Schema], list[str]]:
    if "requestBody" in operation:
        reference = operation["requestBody"]["content"]["application/json"]["schema"]["$ref"]
        body = SCHEMAS[reference.rpartition("/")[2]]
        return body.get("properties", {}), body.get("required", [])
    parameters = operation.get("parameters", [])
    fields = {
        each["name"]: {**each["schema"], "description": each.get("description") or ""}
        for each in parameters
    }
    return fields, [each["name"] for each in parameters if each.get("required")]


def method(operation: Schema, records: Records, is_async: bool) -> str:
    fields, required = inputs(operation)
    positional, optional, entries, notes = ["self"], [], [], []
    for field, schema in fields.items():
        name = f"{field}_" if keyword.iskeyword(field) else field
        kind, value = records.type_of(schema, is_argument=True), name
        if field in required:
            positional.append(f"{name}: {kind}")
        elif field == "path":
            positional.append(f'{name}: {kind} = "/"')
        elif kind.endswith("| None"):
            optional.append(f"{name}: {kind} | Unset = UNSET")
        else:
            optional.append(f"{name}: {kind} | None = None")
            value = f"or_unset({name})"
        entries.append(f'"{field}": {value}')
        notes += [f"{name}: {note}"] if (note := describe(schema)) else []
    reply = records.type_of(operation["responses"]["200"]["content"]["application/json"]["schema"])
    name, (define, wait) = (
        operation["operationId"],
        ("async def", "await ") if is_async else ("def", ""),
    )
    parameters = ", ".join(positional + ["*"] * bool(optional) + optional)
    lines = [
        f"    {define} {name}({parameters}) -> {reply}:",
        *docstring(operation["summary"] + ".", 8, tuple(notes)),
        f'        return cast({reply}, {wait}self._call("{name}", {{{", ".join(entries)}}}))',
    ]
    return "\n".join(lines)


def methods(records: Records, is_async: bool) -> str:
    operations = [
        operation
        for path, by_method in DOCUMENT["paths"].items()
        for operation in by_method.values()
        if path.startswith("/v1/") and operation["operationId"] not in STREAMS
        # The chat proxy is for OpenAI's own clients.
        if operation["tags"] != ["proxy"]
    ]
    body = "\n\n".join(method(operation, records, is_async) for operation in operations)
    used = [name for name in sorted(records.definitions) if re.search(rf"[ \[(]{name}\b", body)]
    return f'''"""A method for each operation of the API. {NOTE}"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, Literal, cast

from ._json import UNSET, Unset, or_unset
from .types import {", ".join(used)}

class {"Async" * is_async}Operations(ABC):
    @abstractmethod
    {"async " * is_async}def _call(self, operation: str, fields: Mapping[str, Any]) -> Any: ...

{body}
'''


def types(records: Records) -> str:
    definitions = "\n\n".join(records.definitions.values())
    return f'''"""The records that `Memory` takes and gives, which are plain dictionaries.

{NOTE}
"""

import sys
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any, Literal, TypedDict

if sys.version_info >= (3, 11):
    from typing import NotRequired
elif TYPE_CHECKING:
    from typing_extensions import NotRequired

__all__ = {sorted(records.definitions)}

{definitions}
'''


def tidied(path: Path, source: str) -> str:
    for command in (["check", "--fix-only", "--select", "F401,I"], ["format"]):
        ruff = [sys.executable, "-m", "ruff", *command, "--quiet", "--stdin-filename", str(path)]
        source = subprocess.check_output(ruff, input=source, encoding="utf-8")
    return source


def main() -> None:
    records = Records()
    sources = {"_operations": methods(records, False), "_async_operations": methods(records, True)}
    for name in ("FileEvent", "Imported"):
        records.named(name)
    for name, source in {**sources, "types": types(records)}.items():
        path = PACKAGE / f"{name}.py"
        source = tidied(path, source)
        if "--check" not in sys.argv:
            path.write_text(source, "utf-8")
        elif path.read_text("utf-8") != source:
            sys.exit(f"{path} is behind docs/openapi.json: run {sys.executable} {__file__}")


if __name__ == "__main__":
    main()
