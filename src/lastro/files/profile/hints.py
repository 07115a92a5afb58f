"""What the words of a header suggest, in Portuguese and English."""

import re
import unicodedata
from collections.abc import Iterable

CODE = (
    "cod codigo cd co sq code cep zip zipcode postal cpf cnpj telefone fone celular phone ean gtin matricula ncm cnae"
)
NUMBERED = "cod codigo conta agencia documento rg pis nis renavam cfop cnae ncm cep ip versao"  # with dots, too
KEY = "id cod codigo code chave key uuid sku cpf cnpj matricula protocolo"
MONEY = "preco valor vl vlr custo receita despesa saldo salario frete price amount cost revenue balance salary fee"
DAY = "data dt date dia day mes month competencia periodo anomes vencimento"
PHONE = "telefone tel fone celular whatsapp phone"

_USUAL_NAMES = frozenset(
    f"{CODE} {KEY} {MONEY} {DAY} {PHONE} nome name descricao description historico produto product cliente customer "
    "fornecedor quantidade qtd qtde qty quantity cidade city municipio uf estado state tipo type status situacao "
    "documento doc numero pedido order categoria category email endereco address ano year hora time credito debito "
    "lancamento item value".split()
)
_PORTUGUESE = re.compile(
    r"[ãõç]|r\$|\b(?:data|nome|valor|pre[cç]o|quantidade|qtde?|cliente|pedido|produto|cidade|estado|uf|c[óo]digo|cpf|"
    r"cnpj|m[eê]s|ano|dia|de|do|da|em|dt|vl|cd|nm|vendas?|descri[cç][aã]o|munic[ií]pio|peso|vencimento)\b"
)
_ENGLISH = re.compile(
    r"\b(?:date|name|amount|price|quantity|qty|customer|order|product|city|state|month|year|day|of|at|created|"
    r"value|description|weight|due|sales?)\b"
)


def snake_case(header: str) -> str:
    """`Preço Unitário` and `precoUnitario` as `preco_unitario`."""
    letters = "".join(char for char in unicodedata.normalize("NFKD", header) if not unicodedata.combining(char))
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", unicodedata.normalize("NFC", letters))
    return "_".join(re.findall(r"[^\W_]+", spaced.lower()))


def suggests(header: str, words: str) -> bool:
    return not set(snake_case(header).split("_")).isdisjoint(words.split())


def is_usual_name(cell: str) -> bool:
    words = snake_case(cell[:60]).split("_")
    return words[0] in _USUAL_NAMES and len(words) <= 4 and ":" not in cell and not any(map(str.isdigit, words))


def language(headers: Iterable[str], values: Iterable[str]) -> str | None:
    text = " ".join(
        header.lower() * (not header.isascii()) + " " + snake_case(header).replace("_", " ") for header in headers
    )
    portuguese, english = len(_PORTUGUESE.findall(text)), len(_ENGLISH.findall(text))
    if portuguese != english:
        return "pt" if portuguese > english else "en"
    return "pt" if re.search(r"[ãõç]|r\$", " ".join(values).lower()) else None
