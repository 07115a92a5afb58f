"""The Airflow operators."""

WORDING = {
    "airflow.missing_extra": "Os operadores precisam do Airflow 3, que vem com o extra lastro[airflow]. "
    "Em um clone do lastro, rode: pip install '.[airflow]'",
    "airflow.no_connection": "O Airflow não tem a conexão {connection:q}.",
    "airflow.unknown_kind": "A conexão {connection:q} é do tipo {kind:q}, e o lastro só lê {known:q}.",
    "airflow.same_kind": "A conexão {connection:q} é a segunda do mesmo tipo, e uma tarefa aceita só uma de cada.",
    "airflow.unsupported": "O lastro não consegue se autenticar com o {setting:q} que a conexão {connection:q} tem.",
    "airflow.no_host": "A conexão {connection:q} não tem host.",
    "airflow.unknown_option": "`options` não aceita {name:q}.{hint}",
    "airflow.empty_path": "Um caminho está vazio. Confira o template que o gera.",
    "airflow.bad_time": "`now` deve ser um horário como 2026-01-31T09:00:00-03:00, e não {value:q}.",
    "airflow.nothing_ran": "Nenhuma verificação foi executada.",
    "airflow.broken": "O contrato foi violado: {causes}",
}
