"""Converts a redis-py URL or client to a Remanent store URL."""

from typing import Any
from urllib.parse import parse_qsl, quote, urlencode

from .._errors import InvalidInputError

_RENAMED = {
    "socket_timeout": "timeout",
    "ssl_ca_certs": "ca",
    "ssl_certfile": "cert",
    "ssl_keyfile": "key",
}
# These tune redis-py, and do not say where the data is.
_IGNORED = {
    "client_name",
    "decode_responses",
    "health_check_interval",
    "max_connections",
    "protocol",
    "retry_on_timeout",
    "socket_connect_timeout",
    "socket_keepalive",
}
_SCHEMES = {"Connection": "redis", "SSLConnection": "rediss"}


def url_of(url_or_client: Any) -> str:
    if isinstance(url_or_client, str):
        return _from_url(url_or_client)
    return _from_client(url_or_client)


def _from_url(url: str) -> str:
    address, _, query = url.partition("?")
    options = {name: value for name, value in parse_qsl(query) if name not in _IGNORED}
    if "db" in options:
        scheme, _, rest = address.partition("://")
        address = f"{scheme}://{rest.partition('/')[0]}/{options.pop('db')}"
    return _with_options(address, options)


def _from_client(client: Any) -> str:
    pool = getattr(client, "connection_pool", None)
    if pool is None and hasattr(client, "nodes_manager"):
        options = dict(client.get_connection_kwargs())
        nodes = [(node.host, node.port) for node in client.nodes_manager.startup_nodes.values()]
        kind, cluster = options.get("connection_class"), "+cluster"
    else:
        options = dict(getattr(pool, "connection_kwargs", {}))
        nodes = [(options.get("host", "localhost"), options.get("port", 6379))]
        kind, cluster = getattr(pool, "connection_class", None), ""

    # A mock or Sentinel client also has a host, but its data is elsewhere.
    is_real = getattr(kind, "__module__", "").split(".")[0] in ("redis", "valkey")
    scheme = _SCHEMES.get(getattr(kind, "__name__", "")) if is_real else None
    if scheme is None or options.get("credential_provider") or options.get("ssl_ca_data"):
        raise InvalidInputError(
            "give a redis:// URL, or a client of redis-py that has a host and a port: "
            "Sentinel, Unix sockets, credential providers and `ssl_ca_data` are not supported"
        )
    user, password = (quote(options.get(name) or "", safe="") for name in ("username", "password"))
    login = f"{user}:{password}@" if user or password else ""
    hosts = ",".join(f"[{h}]:{port}" if ":" in h else f"{h}:{port}" for h, port in nodes)
    address = f"{scheme}{cluster}://{login}{hosts}/{options.get('db') or 0}"
    return _with_options(address, {name: options[name] for name in _RENAMED if options.get(name)})


def _with_options(address: str, options: dict[str, Any]) -> str:
    if "socket_timeout" in options:
        milliseconds = round(float(options["socket_timeout"]) * 1000)
        options["socket_timeout"] = f"{min(max(milliseconds, 1), 300_000)}ms"
    renamed = {_RENAMED.get(name, name): value for name, value in options.items()}
    return f"{address}?{urlencode(renamed, quote_via=quote)}" if renamed else address
