"""Finds the custom classes in a configuration, and instantiates them."""

import importlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from .._errors import InvalidInputError
from ._convert import Json
from ._models import BaseModel
from ._monitor import BaseMonitor
from ._records import ModelEnum
from ._workers import BaseWorker

T = TypeVar("T")

# In the engine's configuration, a custom model appears as one of these, named by its label.
_MODULES = {"generation": "openai", "embedding": "openai", "rank": "dashscope"}


@dataclass
class CustomComponents:
    workers: dict[str, BaseWorker] = field(default_factory=dict)
    models: dict[str, BaseModel] = field(default_factory=dict)
    monitor: BaseMonitor | None = None
    # Maps a configuration path to its section and the object made from it.
    made: dict[str, tuple[Json, Any]] = field(default_factory=dict)

    def label(self, name: str) -> str:
        """Returns the model's name in the engine, which also identifies its stored vectors."""
        model = self.models[name]
        return f"{name}:{type(model).__name__}:{model.model_name}"


def is_custom(section: object) -> bool:
    kind = section.get("class") if isinstance(section, Mapping) else None
    if not isinstance(kind, str):
        return kind is not None
    is_stock = "." not in kind or kind.removeprefix("memoryscope.").startswith("core.")
    return not is_stock or (isinstance(section, Mapping) and bool(section.get("user_defined")))


def separate(
    config: Json, arguments: Json, earlier: CustomComponents
) -> tuple[Json, Json, CustomComponents]:
    """Returns the engine's configuration and arguments, and the custom objects.

    An object is reused from `earlier` if its section has not changed.
    """
    config, arguments, custom = dict(config), dict(arguments), CustomComponents()

    def make(place: str, section: Json, base: type[T], **more: Any) -> T:
        known = earlier.made.get(place)
        is_same = known is not None and known[0] == section
        made: T = known[1] if known and is_same else _instance(place, section, base, more)
        custom.made[place] = (dict(section), made)
        return made

    workers = config["worker"] = dict(config.get("worker") or {})
    for name in [name for name, section in workers.items() if is_custom(section)]:
        section = workers[name]
        if isinstance(given := arguments.get("worker_params"), Mapping) and name in given:
            arguments["worker_params"] = {key: given[key] for key in given if key != name}
            section = {**section, **given[name]}
        custom.workers[name] = make(f"worker.{name}", section, BaseWorker, name=name)
        workers[name] = {"class": name}

    models = config["model"] = dict(config.get("model") or {})
    for name in [name for name, section in models.items() if is_custom(section)]:
        section, prefix = dict(models[name]), name.removesuffix("_model")
        if name in tuple(ModelEnum):
            for argument, key in ((f"{prefix}_backend", "module_name"), (name, "model_name")):
                section.update({key: arguments.pop(argument)} if argument in arguments else {})
            section.update(arguments.pop(f"{prefix}_params", {}))
        model = custom.models[name] = make(f"model.{name}", section, BaseModel)
        if model.m_type is None and name not in tuple(ModelEnum):
            raise InvalidInputError(f"the class of `model.{name}` must set `m_type`")
        task = ModelEnum(model.m_type or name).value.removesuffix("_model")
        models[name] = {"module_name": f"{_MODULES[task]}_{task}", "model_name": custom.label(name)}

    if is_custom(config.get("monitor")):
        custom.monitor = make("monitor", config.pop("monitor"), BaseMonitor)
    return config, arguments, custom


def _instance(place: str, section: Json, base: type[T], more: Json) -> T:
    kind = _find(place, section["class"]) if isinstance(section["class"], str) else section["class"]
    parameters = {key: section[key] for key in section if key not in ("class", "user_defined")}
    if isinstance(kind, base) and not parameters:
        return kind
    if isinstance(kind, base):
        raise InvalidInputError(f"`{place}` is an instance already, and takes no parameters")
    if not (isinstance(kind, type) and issubclass(kind, base)):
        raise InvalidInputError(f"the class of `{place}` must be a subclass of {base.__name__}")
    return kind(**{**parameters, **more})


def _find(place: str, path: str) -> Any:
    """`package.my_worker` is the class `MyWorker` in that module. `package.MyWorker` works too."""
    module, _, name = path.rpartition(".")
    if not name[:1].isupper():
        module, name = path, name.title().replace("_", "")
    try:
        return getattr(importlib.import_module(module), name)
    except (ImportError, AttributeError, ValueError) as cause:
        raise InvalidInputError(f"`{place}.class` is `{path}`, but {cause}") from cause
