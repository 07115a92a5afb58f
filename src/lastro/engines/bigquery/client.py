"""A client with the right credentials, and its errors in words."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import google.auth
from google.api_core.client_info import ClientInfo
from google.api_core.exceptions import GoogleAPICallError, GoogleAPIError, RetryError
from google.auth import impersonated_credentials
from google.auth.credentials import AnonymousCredentials
from google.auth.exceptions import DefaultCredentialsError, GoogleAuthError
from google.cloud import bigquery
from sqlglot.errors import UnsupportedError

from lastro.engines.base import EngineError
from lastro.engines.bigquery.bill import StoppedError
from lastro.engines.bigquery.settings import Settings
from lastro.messages import Message

RETRYABLE = frozenset(
    {
        *("rateLimitExceeded", "backendError", "internalError", "badGateway"),
        *("jobBackendError", "jobInternalError", "jobRateLimitExceeded"),
    }
)
_NOT_THE_QUERYS_FAULT = RETRYABLE | {"quotaExceeded", "billingNotEnabled", "stopped", "authError"}
_SCOPES = ["https://www.googleapis.com/auth/cloud-platform", "https://www.googleapis.com/auth/drive"]  # for Sheets
_NO_FILTER = re.compile(r"Cannot query over table '([^']+)' without a filter over column\(s\) '([^']+)'")
_BARE_VALUE = re.compile(r"(?s)\b(?:Bad|Invalid)( \w+(?: value| string)?): (.*)")
_google: Any = google.auth  # its functions have no types
_impersonation: Any = impersonated_credentials


def new_client(settings: Settings) -> bigquery.Client:
    return bigquery.Client(
        project=settings.billing_project or settings.project,
        credentials=_credentials(settings),
        location=settings.location,
        client_info=ClientInfo(user_agent="lastro"),  # type: ignore[no-untyped-call]
        client_options={"api_endpoint": settings.emulator} if settings.emulator else None,
    )


def _credentials(settings: Settings) -> Any:
    if settings.emulator:  # which must never be sent a real token
        return AnonymousCredentials()  # type: ignore[no-untyped-call]
    keyfile = settings.keyfile or os.environ.get("GOOGLE_APPLICATION_CREDENTIALS")
    try:
        if settings.keyfile:
            from google.oauth2.service_account import Credentials

            own = Credentials.from_service_account_file(keyfile, scopes=_SCOPES)  # type: ignore[no-untyped-call]
        else:
            own, _ = _google.default(scopes=_SCOPES)
    except (DefaultCredentialsError, OSError, ValueError, AttributeError, TypeError):  # their words may quote the key
        raise StoppedError(
            Message("bigquery.bad_keyfile", path=keyfile) if keyfile else Message("bigquery.no_credentials")
        ) from None
    return _impersonation.Credentials(own, settings.impersonate, _SCOPES) if settings.impersonate else own


def reason_of(error: BaseException) -> str:
    if not isinstance(error, GoogleAPICallError):
        return ""
    reasons = (each.get("reason") for each in error.errors or () if isinstance(each, dict))
    return next(reasons, None) or ("badGateway" if error.code == 502 else "")  # a gateway answers in HTML


def failure(reason: str, said: str) -> EngineError:
    if found := _NO_FILTER.search(said):
        return StoppedError(Message("bigquery.needs_filter", table=found[1], column=found[2]))
    # A personal value is known by its quotes, and only so is it masked.
    said = _BARE_VALUE.sub(lambda found: f'Invalid{found[1]}: "{" ".join(found[2].split())}"', said)
    kind = StoppedError if reason in _NOT_THE_QUERYS_FAULT else EngineError
    return kind(Message("engine.failed", cause=said.strip().partition("\n")[0].rstrip(".")))


@contextmanager
def worded_errors() -> Iterator[None]:
    try:
        try:
            yield
        except RetryError as error:
            raise error.cause from None
    except GoogleAPICallError as error:
        said = next((each.get("message") for each in error.errors or () if isinstance(each, dict)), None)
        raise failure(reason_of(error), said or re.sub(r"^[A-Z]+ http\S+: ", "", error.message or "")) from None
    except GoogleAuthError as error:
        raise StoppedError(Message("bigquery.not_signed_in", cause=_first_words(error))) from None
    except (OSError, GoogleAPIError) as error:  # those of `requests` are of the first kind
        raise StoppedError(Message("bigquery.no_connection", cause=type(error).__name__)) from None
    except UnsupportedError as error:
        raise EngineError(Message("engine.failed", cause=_first_words(error))) from None


def _first_words(error: Exception) -> str:
    return str(error.args[0] if error.args else type(error).__name__).partition("\n")[0].rstrip(".")
