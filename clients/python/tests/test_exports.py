"""The package exports exactly its documented names."""

import importlib
import pkgutil
from types import ModuleType

import pytest

import remanent

PACKAGES = {
    "remanent": """AlreadyExistsError AsyncMemory AsyncWatcher ConditionFailedError ForbiddenError
        InvalidInputError Memory ModelError NotFoundError RemanentError StoreError UnauthorizedError
        UnavailableError Watcher WorkerError __version__""",
    "remanent.ag2": "ChangeCallback ChangeSubscription KnowledgeStore RedisKnowledgeStore",
    "remanent.memoryscope": """ActionStatusEnum ApiMemoryChat Arguments BaseModel BaseMonitor
        BaseWorker CliMemoryChat LanguageEnum MemoryBaseWorker MemoryManager MemoryNode MemoryScope
        MemoryScopeService MemoryTypeEnum Message MessageRoleEnum ModelEnum ModelResponse
        ModelResponseGen StoreStatusEnum constants""",
}


def test_every_other_module_is_private() -> None:
    modules = pkgutil.walk_packages(remanent.__path__, "remanent.")
    assert sorted(module.name for module in modules if "._" not in module.name) == [
        "remanent.ag2",
        "remanent.memoryscope",
        "remanent.memoryscope.constants",
        "remanent.types",
    ]


@pytest.mark.parametrize("name", PACKAGES)
def test_a_package_has_its_promised_names_and_no_others(name: str) -> None:
    package = importlib.import_module(name)
    assert package.__all__ == PACKAGES[name].split()
    others = {key: value for key, value in vars(package).items() if key not in package.__all__}
    assert [
        key for key in others if key[0] != "_" and not isinstance(others[key], ModuleType)
    ] == []


def test_types_exports_its_records_and_not_its_imports() -> None:
    types = importlib.import_module("remanent.types")
    assert all(hasattr(types, name) for name in types.__all__)
    assert {"Hit", "Role"} <= set(types.__all__)
    assert not {"Any", "datetime", "sys"} & set(types.__all__)
