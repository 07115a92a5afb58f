"""OpenLineage and Prometheus."""

WORDING = {
    "lineage.missing_extra": "O OpenLineage está configurado, mas o extra lastro[lineage] não está instalado. "
    "Em um clone do lastro, rode: pip install '.[lineage]'",
    "lineage.bad_settings": "A linhagem não foi enviada: o cliente do OpenLineage recusou as configurações ({error}).",
    "lineage.no_transport": "A linhagem não foi enviada: as configurações do OpenLineage não puderam ser lidas, ou não "
    "indicam um transporte.",
    "lineage.bad_timeout": "A linhagem não foi enviada: {variable:q} deve ser um número de segundos maior que 0, e não "
    "{value:q}.",
    "lineage.bad_parent": "A linhagem foi enviada sem a execução pai: {variable:q} não traz um namespace, um job e o "
    "UUID de uma execução.",
    "lineage.no_datasets": "A linhagem foi enviada sem os datasets: {cause}",
    "lineage.not_delivered": "O OpenLineage não recebeu {lost:n} de {events:evento|eventos}: {cause}",
    "lineage.no_answer": "o servidor estava fora do ar ou lento demais, e a espera de {seconds} s acabou.",
    "lineage.refused": "o servidor respondeu HTTP {status}.",
    "lineage.unreachable": "o servidor não pôde ser acessado, ou falhou seguidamente ({error}).",
    "lineage.broken": "Os dados violam o contrato.",
    "lineage.could_not": "O lastro não conseguiu fazer todo o trabalho.",
    "lineage.stopped_by": "O lastro foi interrompido por um erro ({error}).",
    "metrics.not_written": "As métricas não foram gravadas em {path:q}: {cause}",
}
