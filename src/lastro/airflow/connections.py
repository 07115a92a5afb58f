"""Airflow's connections as the variables that lastro and its drivers read, for as long as one task lasts."""

import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote

from airflow.sdk import Connection

from lastro.airflow.compatibility import AirflowNotFoundException, mask_secret
from lastro.messages import LastroError, Message

Variables = dict[str, Any]

_SECRET_ENDINGS = ("PASSWORD", "TOKEN", "ACCESS_KEY", "WEBHOOK", "SPARK_REMOTE")
_LIBPQ_EXTRAS = ("sslmode", "sslcert", "sslkey", "sslrootcert", "sslcrl", "options", "connect_timeout")


@contextmanager
def applied(conn_ids: Sequence[str], more: Mapping[str, object], keep: Callable[[str], object]) -> Iterator[None]:
    """`keep` is told each secret. Afterwards the environment is as it was, and no key is left on disk."""
    with ExitStack() as stack:
        variables: dict[str, str] = {}
        for conn_id in conn_ids:
            own = {name: str(value) for name, value in _variables(conn_id, stack).items() if value not in (None, "")}
            if own.keys() & variables.keys():
                raise LastroError(Message("airflow.same_kind", connection=conn_id))
            variables |= own
        for name, value in variables.items():
            if name.endswith(_SECRET_ENDINGS):
                mask_secret(value)
                keep(value)
        for name, value in (variables | {name: str(value) for name, value in more.items()}).items():
            stack.callback(_restore, name, os.environ.get(name))
            os.environ[name] = value
        yield


def _restore(name: str, value: str | None) -> None:
    if value is None:
        os.environ.pop(name, None)
    else:
        os.environ[name] = value


def _variables(conn_id: str, stack: ExitStack) -> Variables:
    try:
        connection = Connection.get(conn_id)
    except AirflowNotFoundException:
        raise LastroError(Message("airflow.no_connection", connection=conn_id)) from None
    kind = connection.conn_type or ""
    if kind == "google_cloud_platform":
        return _google(connection, stack)
    if kind not in _KINDS:
        known = sorted([*_KINDS, "google_cloud_platform"])
        raise LastroError(Message("airflow.unknown_kind", connection=conn_id, kind=kind, known=known))
    return _KINDS[kind](connection)


def _postgres(connection: Any) -> Variables:
    """The login goes under both names, or the worker's own variable would win over the connection."""
    return {
        "PGHOST": connection.host,
        "PGPORT": connection.port,
        "PGDATABASE": connection.schema,
        **dict.fromkeys(("PGUSER", "DATACONTRACT_POSTGRES_USERNAME"), connection.login),
        **dict.fromkeys(("PGPASSWORD", "DATACONTRACT_POSTGRES_PASSWORD"), connection.password),
        **{f"PG{key.upper()}": connection.extra_dejson.get(key) for key in _LIBPQ_EXTRAS},
    }


def _google(connection: Any, stack: ExitStack) -> Variables:
    extra = {key.removeprefix("extra__google_cloud_platform__"): each for key, each in connection.extra_dejson.items()}
    chain = extra.get("impersonation_chain") or []
    accounts = chain.split(",") if isinstance(chain, str) else chain
    _refuse(connection, key_secret_name=extra.get("key_secret_name"), impersonation_chain=accounts[1:])
    key_path, federation = extra.get("key_path"), extra.get("credential_config_file")

    def as_file(content: object) -> str:
        """Google's clients take a key only from a file. Its folder is this user's alone."""
        path = Path(stack.enter_context(TemporaryDirectory(prefix="lastro-")), "key.json")
        path.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
        return str(path)

    if extra.get("keyfile_dict"):
        key_path = as_file(extra["keyfile_dict"])
    if federation and str(federation).lstrip().startswith("{"):
        federation = as_file(federation)
    return {
        "GOOGLE_APPLICATION_CREDENTIALS": key_path or federation,
        "DATACONTRACT_BIGQUERY_ACCOUNT_INFO_JSON_PATH": key_path,
        **dict.fromkeys(("GOOGLE_CLOUD_PROJECT", "DATACONTRACT_BIGQUERY_BILLING_PROJECT"), extra.get("project")),
        "DATACONTRACT_BIGQUERY_IMPERSONATION_ACCOUNT": accounts[0].strip() if accounts else None,
    }


def _databricks(connection: Any) -> Variables:
    extra = connection.extra_dejson
    _refuse(connection, login=connection.login not in (None, "", "token"))
    token = connection.password or extra.get("token")
    return {
        "DATABRICKS_HOST": connection.host or extra.get("host"),
        "DATABRICKS_CLUSTER_ID": extra.get("cluster_id"),
        **dict.fromkeys(("DATABRICKS_TOKEN", "DATACONTRACT_DATABRICKS_TOKEN"), token),
    }


def _spark_connect(connection: Any) -> Variables:
    use_ssl = str(connection.extra_dejson.get("use_ssl")).lower() == "true"
    given = {"user_id": connection.login, "token": connection.password, "use_ssl": use_ssl and "true"}
    settings = "".join(f";{key}={quote(value, safe='')}" for key, value in given.items() if value)
    place = _place(connection).removeprefix("sc://")
    return {"SPARK_REMOTE": f"sc://{place}/{settings}" if settings else f"sc://{place}"}


def _aws(connection: Any) -> Variables:
    extra = connection.extra_dejson
    _refuse(connection, role_arn=extra.get("role_arn"))
    return {
        "DATACONTRACT_S3_ACCESS_KEY_ID": connection.login or extra.get("aws_access_key_id"),
        "DATACONTRACT_S3_SECRET_ACCESS_KEY": connection.password or extra.get("aws_secret_access_key"),
        "DATACONTRACT_S3_SESSION_TOKEN": extra.get("aws_session_token"),
        "DATACONTRACT_S3_REGION": extra.get("region_name"),
        "AWS_ENDPOINT_URL": extra.get("endpoint_url"),
    }


def _webhook(connection: Any) -> Variables:
    """The password is the whole URL, or the secret part that follows the host."""
    secret, is_slack = connection.password or "", connection.conn_type == "slackwebhook"
    if "://" in secret:
        return {"LASTRO_WEBHOOK": secret}
    base = "hooks.slack.com/services" if is_slack and not connection.host else _place(connection)
    if "://" not in base:
        base = f"{connection.schema if connection.schema in ('http', 'https') else 'https'}://{base}"
    return {"LASTRO_WEBHOOK": f"{base}/{secret.lstrip('/')}" if secret else base}


def _place(connection: Any) -> str:
    if not connection.host:
        raise LastroError(Message("airflow.no_host", connection=connection.conn_id))
    host: str = connection.host.rstrip("/")
    return f"{host}:{connection.port}" if connection.port else host


def _refuse(connection: Any, **settings: object) -> None:
    """To pass over one of these would sign in as someone else."""
    for name, is_set in settings.items():
        if is_set:
            raise LastroError(Message("airflow.unsupported", connection=connection.conn_id, setting=name))


_KINDS: dict[str, Callable[[Any], Variables]] = {
    "postgres": _postgres,
    "databricks": _databricks,
    "spark_connect": _spark_connect,
    "aws": _aws,
    **dict.fromkeys(("slackwebhook", "http", "https"), _webhook),
}
