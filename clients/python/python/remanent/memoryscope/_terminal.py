"""The chat in a terminal, for configurations with classes that only Python can run."""

import re
import time
from contextlib import suppress
from typing import Any

from .._errors import RemanentError
from ._chat import ApiMemoryChat
from ._records import Message, ModelResponse

_COMMANDS = {
    "exit": "Leave",
    "clear": "Clear the screen",
    "help": "List the commands",
    "stream": "Turn streaming on or off",
}
_CLEAR = "\x1b[2J\x1b[H"


class CliMemoryChat(ApiMemoryChat):
    """A chat that prints its answers."""

    def chat_with_memory(self, *args: Any, **kwargs: Any) -> ModelResponse:
        """Prints the answer as it comes, and returns it whole."""
        given = super().chat_with_memory(*args, **kwargs)
        if isinstance(given, ModelResponse):
            _show(given.message.content if given.message else "")
            return given
        response = ModelResponse()
        for response in given:
            _show(response.delta, end="")
        print()
        return response

    def run(self) -> None:
        """Chats until `/exit`, the end of the input, or Ctrl-C at the prompt."""
        self.start_backend_service()
        with suppress(EOFError, KeyboardInterrupt):
            while self._handle(input(f"{self.human_name}: ").strip()):
                pass

    def _handle(self, line: str) -> bool:
        try:
            if line.startswith("/"):
                return self.process_commands(line)
            if line:
                _show(f"{self.assistant_name}: ", end="")
                self.chat_with_memory(line)
        except RemanentError as error:
            _show(f"error: {error}")
        except KeyboardInterrupt:
            print()
        return True

    def process_commands(self, query: str) -> bool:
        """Runs a line such as `/retrieve_memory query=my pets`. False means that it was `/exit`."""
        command, _, rest = query.strip().removeprefix("/").partition(" ")
        operations = self.memory_service.op_description_dict
        if command == "help":
            for name, description in {**_COMMANDS, **operations}.items():
                _show(f"/{name}  {description}")
        elif command == "clear":
            print(_CLEAR, end="")
        elif command == "stream":
            self.stream = not self.stream
            print(f"Streaming is {'on' if self.stream else 'off'}.")
        elif command in operations:
            self._run_operation(command, rest)
        elif command != "exit":
            _show(f"There is no /{command}: try /help.")
        return command != "exit"

    def _run_operation(self, name: str, line: str) -> None:
        bare, *pairs = re.split(r"(?:^|\s)(\w+)=", line)
        arguments = {key: text.strip() for key, text in zip(pairs[::2], pairs[1::2], strict=True)}
        if bare.strip():
            arguments.setdefault("query", bare.strip())
        refresh = arguments.pop("refresh_time", "")
        role_name = arguments.pop("role_name", "")
        arguments.pop("name", None)
        while True:
            result = self.run_service_operation(name, role_name, **arguments)
            if isinstance(result, list) and all(isinstance(item, Message) for item in result):
                result = "\n".join(f"{it.role_name or it.role}: {it.content}" for it in result)
            _show(str(result or "Nothing."))
            if not refresh.isdecimal():
                return
            time.sleep(max(int(refresh), 1))
            print(_CLEAR, end="")


def _show(text: str, end: str = "\n") -> None:
    """Prints text with control characters replaced, so that it cannot control the terminal."""
    print(re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\ufffd", text), end=end, flush=True)
