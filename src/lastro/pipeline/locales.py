"""How each locale writes numbers and dates."""

from lastro.contract.document import Node
from lastro.messages import LastroError, Message, did_you_mean
from lastro.pipeline.spec import Locale

_LOCALES = {
    name: locale
    for locale, names in {
        Locale(",", day_first=True): "pt pt-BR pt-PT pt-AO pt-MZ es-ES es-AR es-CL es-CO es-UY es-PY es-BO es-VE es-EC "
        "de de-DE de-AT fr fr-FR fr-BE it it-IT nl nl-NL nl-BE pl-PL ru-RU tr-TR da-DK nb-NO fi-FI cs-CZ id-ID",
        Locale(".", day_first=True): "en-GB en-IE en-AU en-NZ en-IN en-SG es-MX es-PE de-CH",
        Locale(".", day_first=False): "en-US en-PH",
    }.items()
    for name in names.split()
}


def locale_named(node: Node) -> Locale:
    wanted = node.text().replace("_", "-").partition(".")[0].lower()
    for name, locale in _LOCALES.items():
        if name.lower() == wanted:
            return locale
    hint = did_you_mean(wanted, _LOCALES) or Message("hint.choices", names=["pt-BR", "en-US", "en-GB"])
    raise LastroError(Message("yaml.unknown_value", key=node.key, value=node.text(), hint=hint), node.location)
