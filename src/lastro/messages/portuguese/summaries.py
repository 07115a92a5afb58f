"""The summary of a run, and lists of runs and rejects."""

WORDING = {
    "summary.published": "publicada",
    "summary.unchanged": "sem mudanças",
    "summary.halted": "interrompida",
    "summary.error": "erro",
    "summary.invalid": "inválida",
    "summary.duplicate": "duplicada",
    "summary.dropped": "descartada",
    "summary.warning": "aviso",
    "summary.dry_run": " (simulação: nada foi gravado)",
    "summary.run": "execução {run}, {seconds:d} s",
    "summary.this_load": "esta carga",
    "summary.whole_table": "tabela inteira",
    "summary.bronze": "Bronze",
    "summary.silver": "Silver",
    "summary.rejected": "Rejeitadas",
    "summary.changes": (
        "Desde o último snapshot: {added:adicionada|adicionadas}, {changed:alterada|alteradas}, "
        "{removed:removida|removidas}."
    ),
    "summary.rows": "linhas",
    "summary.outcome": "resultado",
    "summary.rule": "regra",
    "summary.first": "primeira",
    "summary.why": "motivo",
    "summary.line": "linha {line}",
    "summary.more_rules": "E mais {count:regra|regras}. `--format json` traz todas.",
    "summary.not_run": "não executada: {rule}. {reason}",
    "summary.held": (
        "Retida na Bronze: carga {loads}. Altere o pipeline ou o contrato e execute de novo. Ou use `lastro runs "
        "retry --force` para aceitá-la como está, com as rejeitadas a corrigir, ou `lastro runs discard` para "
        "descartá-la."
    ),
    "summary.held_unforceable": (
        "Retida na Bronze: carga {loads}. Altere o pipeline ou o contrato e execute de novo. Ou use `lastro runs "
        "discard` para descartá-la."
    ),
    "summary.silver_at": "A Silver é a tabela Delta {path}",
    "summary.silver_kept": "A Silver continua como estava, em {path}",
    "summary.see_rejects": "Para ver cada linha rejeitada: lastro rejects list {table}",
    "listing.seen": " (vista)",
    "listing.id": "id",
    "listing.where": "onde",
    "listing.value": "valor",
    "listing.run": "execução",
    "listing.table": "tabela",
    "listing.status": "situação",
    "listing.cut": "Mostrando {shown:n} de {total:n}. `--limit 0` mostra tudo.",
    "listing.more": "Mostrando só {shown:linha|linhas}. `--limit 0` mostra tudo.",
    "listing.no_rejects": "Nenhuma linha rejeitada foi encontrada.",
    "listing.no_runs": "Não há execuções.",
    "listing.nothing_pending": (
        "Nenhuma carga está retida, e nenhuma tabela teve falha desde a última execução bem-sucedida."
    ),
    "listing.held": "{table}: a carga {load} ({file}) está retida desde a execução {run}. {cause}",
    "listing.failed": "{table}: a execução {run} falhou. {cause}",
    "listing.load_not_published": (
        "A carga {load} não está publicada, então não tem rejeitadas. `runs retry --force` publica uma carga "
        "retida, para que as linhas dela possam ser corrigidas."
    ),
}
