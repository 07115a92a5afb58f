"""The verdicts of `test`."""

WORDING = {
    "check.could_not_run": "Não foi possível executar {rule:q}. {cause}",
    "check.not_run": "A regra {rule:q} não foi executada. {reason}",
    "check.plain": "{fact}.",
    "check.within": "{fact}, dentro do que o contrato permite ({limits}).",
    "check.beyond": "{fact}, mas esse número deve ser {limits}.",
    "check.on_an_end": (
        "{fact}, e esse número deve ser {limits}. Ele cai exatamente em um extremo, que o padrão ODCS deixa fora da "
        "faixa e outras ferramentas incluem. Use `mustBeGreaterOrEqualTo` ou um operador semelhante para deixar "
        "claro o que você quer."
    ),
    "check.no_row_fails": "{demand}. Nenhuma falha em {rows:linha|linhas}",
    "check.rows_fail": "{demand}. Isso falha em {failed:n} de {rows:linha|linhas} ({share:d}%)",
    "check.rows_repeat": "{demand}. Um valor anterior se repete em {failed:n} de {rows:linha|linhas} ({share:d}%)",
    "check.row_count": "{table:q} tem {rows:linha|linhas}",
    "check.sql_named": "{rule:q}",
    "check.sql_described": "{rule:q} ({description})",
    "check.sql_gave": "A consulta de {rule} retornou {value:d}",
    "check.sql_no_value": "A consulta de {rule} não retornou um número: veio sem linhas, nula ou NaN.",
    "check.sql_not_single": "A consulta deve retornar uma linha com uma coluna, como em `SELECT COUNT(*) ...`.",
    "check.sql_not_number": "A consulta deve retornar um número ou um booleano.",
    "check.newest": "mais recente",
    "check.oldest": "mais antigo",
    "check.age": "O valor {which} de {column:q} tem {age}, e {property:q} permite {limit}.",
    "check.age_ahead": "O valor {which} de {column:q} está {age} no futuro.",
    "check.no_age": "{column:q} não tem nenhum valor com que medir {property:q}.",
    "check.no_moment": "{column:q} contém {value:q}, que não permite calcular uma idade.",
    "check.unknown_dialect": "O lastro não conhece o dialeto de SQL {dialect:q}.",
    "check.untranslatable": "Não foi possível traduzir a consulta de {dialect} para o SQL deste servidor.",
    "check.present": "A coluna {column:q} está presente.",
    "check.missing": "Falta a coluna {column:q}.{hint}",
    "check.similar": " Os dados têm {name:q}, que não está no contrato.",
    "check.undeclared": "Os dados têm a coluna {column:q}, que o contrato não declara.",
    "check.type_fits": "{column:q} é do tipo {promised}.",
    "check.type_differs": "{column:q} deve ser do tipo {promised}, mas nos dados é {actual}.",
    "check.unknown_physical": "O lastro não conhece o tipo {type:q}, e só um banco de dados poderia confirmá-lo.",
    "check.case_twins": (
        "{column:q} e {twin:q} só diferem em maiúsculas e minúsculas, que este mecanismo não distingue. Renomeie "
        "uma delas."
    ),
    "check.mistyped": "{column:q} está com o tipo errado.",
    "check.no_data": "Não foi possível ler os dados de {table:q}.",
    "check.data_unread": "Não foi possível ler os dados de {table:q}. {place}{cause}",
    "check.at": "{place}: ",
    "check.data_not_given": (
        "Nenhum dado foi informado para {table:q}. Adicione `--data {table}=ARQUIVO` ou `--server`."
    ),
    "check.no_tables": "O contrato não tem nenhuma tabela, então não há o que testar.",
    "check.no_contracts": "Não há contrato em {path}, então não há o que testar.",
    "check.nothing_ran": "Nenhuma verificação pôde ser executada, então nada foi testado.",
    "check.only_unmatched": (
        "{word:q} não é tabela, coluna, tag, tipo nem id de nenhuma verificação, então nada foi testado.{hint}"
    ),
    "check.only_disjoint": "Nenhuma verificação atende a tudo o que `--only` pede, então nada foi testado.",
    "check.data_for_which": (
        "De qual tabela são estes dados? Escreva `--data TABELA=ARQUIVO`, com uma destas: {names:q}."
    ),
    "check.data_for_unknown": "Nenhum contrato tem a tabela {table:q}.{hint}",
    "check.bad_where": "`--where` deve ser uma única condição em SQL, como `dia >= '2026-01-01'`.",
    "check.where_failed": "`--where` não se aplica a ela: {cause}",
    "check.empty_slice": (
        "Nenhuma linha de {table:q} atende a `--where`, então as regras de linha não tiveram o que verificar."
    ),
    "check.no_samples": "Não foi possível buscar as linhas com falha de {table:q}. {cause}",
    "check.failed_rows_kind": "O arquivo das linhas com falha deve ter uma destas extensões: {kinds:q}.",
    "check.failed_rows_clash": (
        "{path} está sendo testado, então as linhas com falha não podem ser gravadas por cima dele."
    ),
    "demand.shape": "Cada linha deve ter uma célula para cada coluna do cabeçalho",
    "demand.reference": "o valor de {columns:q} deve existir em {targets:q}",
    "reference.remote": "Ela aponta para um contrato na rede, que o lastro nunca lê. Aponte para uma cópia local.",
    "reference.nowhere": "{reference:q} não leva a nenhuma coluna. {cause}",
    "reference.scattered": "As colunas dela apontam para mais de uma tabela.",
    "reference.unread": "Não foi possível ler {table:q}, a tabela para a qual ela aponta. {cause}",
    "reference.elsewhere": "{table:q} está em outro servidor, e um banco de dados só consulta as próprias tabelas.",
    "server.unknown": "O contrato não tem o servidor {server:q}, então nada foi testado.{hint}",
    "server.which": (
        "O contrato tem os servidores {names:q}. Escolha um com `--server`, ou informe um arquivo com `--data`."
    ),
    "server.none": (
        "O contrato não indica nenhum servidor, então nada foi testado. Informe os dados com `--data ARQUIVO`."
    ),
    "server.unsupported": "O servidor {server:q} é do tipo {type:q}, que o lastro não lê. Use `--data ARQUIVO`.",
    "server.unset_variable": "A variável de ambiente {variable:q} não está definida.",
    "server.missing_setting": "Falta {key:q} no servidor {server:q}.",
    "source.no_files": "Não há arquivo de dados em {path}.",
    "source.no_table": "Não existe a tabela {table:q} em {place}.{hint}",
    "source.mixed": (
        "{path} recebeu mais de uma origem, e uma tabela Delta, um arquivo DuckDB ou um DataFrame deve ser a única."
    ),
    "source.bad_delta": "Não foi possível ler a tabela Delta em {path}: {cause}.",
    "source.bad_frame": "Não foi possível ler o DataFrame como colunas tipadas: {cause}.",
    "source.column_twice": "O DataFrame tem mais de uma coluna chamada {columns:q}.",
    "check.unsplit_row": "{fault} O conteúdo é: {text}",
    "source.not_data": (
        "Os dados devem ser um caminho ou um DataFrame do pandas, Polars ou Arrow, e isto é do tipo {type}."
    ),
    "source.s3_failed": "Não foi possível ler {path} do S3: {cause}.",
    "source.missing_extra": "Isto precisa do extra lastro[{extra}], que não está instalado. "
    "Em um clone do lastro, rode: pip install '.[{extra}]'",
    "source.column_in_some": "{column:q} falta em {files:n} de {of:arquivo|arquivos}, onde é lida como vazia.",
    "source.column_varies": "{column:q} é {first} em um arquivo e {other} neste, e é lida com o tipo mais amplo.",
    "source.odd_header": "A coluna {position}, com o cabeçalho {header:q}, não está no contrato e não foi lida.",
    "source.ambiguous": "{problem} No `test`, informe `--locale`, como `pt-BR` ou `en-US`.",
    "postgres.no_connection": "Não foi possível acessar o PostgreSQL: {cause}.",
    "postgres.no_safe_cast": (
        "O PostgreSQL não consegue ler texto como {type} sem o risco de a consulta inteira falhar."
    ),
    "span.days": "{count:dia|dias}",
    "span.hours": "{count:hora|horas}",
    "span.minutes": "{count:minuto|minutos}",
    "span.seconds": "{count:segundo|segundos}",
}
