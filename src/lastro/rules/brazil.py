"""Brazilian codes and documents. Each function gives the condition under which a text is valid."""

from collections.abc import Sequence

from sqlglot import exp

from lastro.rules import sql
from lastro.rules.primitives import is_one_of, is_shaped, let, rewrite

STATES = (
    "AC", "AL", "AM", "AP", "BA", "CE", "DF", "ES", "GO", "MA", "MG", "MS", "MT", "PA", "PB", "PE", "PI", "PR", "RJ",
    "RN", "RO", "RR", "RS", "SC", "SE", "SP", "TO",
)  # fmt: skip

_AREA = "(?:[14689][1-9]|2[12478]|3[1-578]|5[13-5]|7[13-579])"
_SUBSCRIBER = "(?:9[ .]?[0-9]|[2-5])[0-9]{3}[ -]?[0-9]{4}"
_CNPJ_WEIGHTS = (5, 4, 3, 2, 9, 8, 7, 6, 5, 4, 3, 2)


def is_uf(text: exp.Expr) -> exp.Expr:
    return is_one_of(text, STATES)


def is_cep(text: exp.Expr) -> exp.Expr:
    return is_shaped(text, r"[0-9]{5}-?[0-9]{3}|[0-9]{2}\.[0-9]{3}-[0-9]{3}")


def is_phone(text: exp.Expr) -> exp.Expr:
    return is_shaped(text, rf"(?:\+?55[ -]?)?(?:{_AREA}|\({_AREA}\))[ -]?{_SUBSCRIBER}")


def is_cpf(text: exp.Expr) -> exp.Expr:
    shape = r"[0-9]{9}-?[0-9]{2}|[0-9]{3}\.[0-9]{3}\.[0-9]{3}-[0-9]{2}"
    return _is_document(text, shape, range(10, 1, -1), range(11, 1, -1))


def is_cnpj(text: exp.Expr) -> exp.Expr:
    shape = r"[0-9A-Z]{8}/?[0-9A-Z]{4}-?[0-9]{2}|[0-9A-Z]{2}\.[0-9A-Z]{3}\.[0-9A-Z]{3}/[0-9A-Z]{4}-[0-9]{2}"
    return _is_document(text, shape, _CNPJ_WEIGHTS, (6, *_CNPJ_WEIGHTS))


def _is_document(text: exp.Expr, shape: str, first: Sequence[int], second: Sequence[int]) -> exp.Expr:
    def is_sound(bare: exp.Expr) -> exp.Expr:
        is_varied = sql.template("REPLACE(:bare, SUBSTRING(:bare, 1, 1), '') <> ''", bare=bare)
        return sql.all_of([is_varied, _ends_in_check_digit(bare, first), _ends_in_check_digit(bare, second)])

    checked = let("document", rewrite(text, "[./-]"), is_sound)
    return sql.case([(is_shaped(text, shape), checked), (sql.is_set(text), exp.false())])


def _ends_in_check_digit(bare: exp.Expr, weights: Sequence[int]) -> exp.Expr:
    def value_at(position: int) -> exp.Expr:
        return sql.template("ASCII(SUBSTRING(:bare, :position, 1)) - 48", bare=bare, position=position)

    total = sql.template(":value * :weight", value=value_at(1), weight=weights[0])
    for position, weight in enumerate(weights[1:], start=2):
        term = sql.template(":value * :weight", value=value_at(position), weight=weight)
        total = exp.Add(this=total, expression=term)
    # The same as: 0 when the remainder is below 2, else 11 less the remainder.
    return sql.template("((:total * 10) % 11) % 10 = :digit", total=total, digit=value_at(len(weights) + 1))
