"""What the harness needs to know of a host: how to start it, and its model's wire format."""

import json
import uuid
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from script import Step

Json = dict[str, Any]

WRITER_PROMPT = "Write what the brief asks for."


@dataclass
class Request:
    path: str
    headers: dict[str, str]
    body: Json


@dataclass
class Launch:
    """A host's command, and its variables."""

    argv: list[str]
    variables: dict[str, str]


@dataclass
class Driver(ABC):
    modules: Path
    project: Path
    user_home: Path

    has_plugin = False
    parent_must_wait = False
    stop_event = "Stop"

    @abstractmethod
    def install_plugin(self, checkout: Path) -> list[Launch]:
        """The host's own commands that install the plugin."""

    @abstractmethod
    def prepare(self, model: str) -> Launch:
        """Takes the steps that `init` leaves to the user, and points the host at `model`."""

    @abstractmethod
    def is_turn(self, request: Request) -> bool:
        """Whether an agent asks for its next step, as against a title or a token count."""

    @abstractmethod
    def is_subagent(self, request: Request) -> bool: ...

    @abstractmethod
    def heard(self, request: Request) -> str:
        """All that the host has added since the model last spoke."""

    @abstractmethod
    def events(self, step: Step, request: Request, is_subagent: bool) -> str:
        """The server-sent events that make the model take `step`."""


def put(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def fresh_id(prefix: str) -> str:
    return f"{prefix}_{uuid.uuid4().hex}"


def named_events(*events: Json) -> str:
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)


def after_last(items: list[Json], spoken: list[bool]) -> str:
    """The items after the last one that is marked as the model's own."""
    last = max((index for index, own in enumerate(spoken) if own), default=-1)
    return json.dumps(items[last + 1 :])
