"""Running a pipeline on a server."""

WORDING = {
    "warehouse.bad_name": (
        "{name:q} não é um nome de tabela. Escreva `tabela`, `esquema.tabela` ou `catálogo.esquema.tabela`."
    ),
    "warehouse.no_engine": (
        "O servidor {server:q} é do tipo {type:q}. Um pipeline roda em PostgreSQL, Spark ou BigQuery."
    ),
    "warehouse.no_source": (
        "Em um servidor, o pipeline lê uma tabela. Indique-a no arquivo do pipeline, em `source.table`."
    ),
    "warehouse.needs_server": "A origem do pipeline é a tabela {table:q}. Diga onde ela está, com `--server NOME`.",
    "warehouse.takes_no_files": "Uma execução em servidor lê `source.table`, então não recebe arquivos.",
    "warehouse.no_table": "O servidor não tem a tabela {table:q}.{hint}",
    "warehouse.no_parent": "O servidor ainda não tem a tabela {table:q}. As linhas serão julgadas quando tiver.",
    "warehouse.unknown_table": (
        "O histórico não tem execução de {name:q} no servidor {server:q}. Indique o arquivo do pipeline."
    ),
    "warehouse.other_database": "O PostgreSQL não lê tabelas de outro banco, {database:q}.",
    "warehouse.long_name": "O nome {name:q} passa dos {most:n} bytes que o PostgreSQL permite.",
    "warehouse.reads_itself": (
        "O pipeline lê {table:q} e também a escreveria. Guarde a Bronze com outro nome ou em outro esquema, ou dê "
        "outro `physicalName` à tabela do contrato."
    ),
    "warehouse.view_of_itself": (
        "{view:q} é uma view de {table:q}, que o próprio pipeline escreve. Leia a Bronze, ou dê outro `physicalName` à "
        "tabela do contrato."
    ),
    "warehouse.not_ours": (
        "{table:q} já existe, e seu comentário não diz que o lastro a criou para isso, então ela fica como está. "
        "Renomeie-a ou apague-a, ou dê outro `physicalName` à tabela do contrato."
    ),
    "warehouse.raced": "Outra execução publicou {table:q} enquanto esta trabalhava, então esta não publicou nada.",
    "warehouse.joins_file": (
        "A junção {join:q} lê o arquivo {path}. Em um servidor, seu `source` deve ser uma tabela de lá."
    ),
    "warehouse.vast_number": (
        "{column:q} de {table:q} tem um número que não cabe em {type}. Dê precisão e escala à coluna."
    ),
    "warehouse.nested": (
        "Em um servidor, {column:q} já deve estar armazenada como {type}, sem `clean`, `map` nem `default`."
    ),
    "warehouse.untested_call": (
        "A função {function:q}, como aparece em {part:q}, não foi testada para dar o resultado do DuckDB neste "
        "servidor. Veja em docs/warehouse.md o que foi."
    ),
    "warehouse.untested": (
        "{part:q} não foi testado para dar o resultado do DuckDB neste servidor. Veja em docs/warehouse.md o que foi."
    ),
    "warehouse.unknown_column": "{column:q} não é coluna do contrato nem de {table:q}.{hint}",
    "warehouse.no_lines": "As linhas de {table:q} não têm ordem, e ela não tem a coluna `_line`.",
    "warehouse.undated": "{column:q} não é data e hora em {rows:linha|linhas} da origem.",
    "warehouse.sql_failed": (
        "`sql` falhou em {rows:linha|linhas}. Use `try_cast` ou `try(...)` onde um valor pode estar errado."
    ),
    "warehouse.lacks": "Em {table} falta {gone:q}{new}. {causes}{example}",
    "warehouse.cause": "{rule} barrou {rows:n}: {demand}{hint}.",
    "warehouse.example": " (uma tem {value:q})",
    "warehouse.opaque_rule": (
        "Seu SQL cita a tabela e não pôde ser analisado, então não foi possível apontá-lo para as linhas novas. "
        "Escreva `${{table}}` no lugar do nome."
    ),
    "warehouse.silver_option": "`--silver` é para uma tabela no PostgreSQL.",
    "warehouse.silver_is_source": "`--silver` deve indicar uma tabela diferente da origem.",
    "warehouse.drafted": "Para gerar a Silver: `lastro run {pipeline} --server source`.",
    "warehouse.cascades": (
        "Trocar as linhas de {table:q} alteraria {child:q}, cuja chave estrangeira tem `ON DELETE`."
    ),
    "warehouse.inherited": "Trocar as linhas de {table:q} esvaziaria {child:q}, que herda dela.",
    "warehouse.altered": (
        "{table:q} ficaria com {found:linha|linhas} em vez de {expected:n}, então nada foi publicado. Um gatilho ou "
        "uma regra nela altera o que é gravado."
    ),
    "warehouse.silver_at": "A Silver é a tabela {table}",
    "warehouse.interrupted": "A execução parou antes do fim. Execute de novo: nada fica guardado para retomar.",
    "warehouse.judging": "Julgando as linhas",
    "warehouse.published": "A Silver foi refeita a partir de {source}.",
    "warehouse.unbalanced": (
        "As linhas não fecham ({found:n} onde foram contadas {expected:n}), então nada foi publicado. Por favor, "
        "relate isso."
    ),
    "warehouse.invalid_would_win": (
        "{rows:linha inválida|linhas inválidas} {rows:?teria|teriam} vencido uma chave, então outra linha responde "
        "por ela."
    ),
    "warehouse.no_outputs": "{file} não foi gravado, pois uma execução em servidor não busca linhas.",
    "warehouse.only_previous": "Um servidor guarda só mais uma versão, a da execução {run}, e {asked:q} não é ela.",
    "warehouse.source_unchanged": (
        "A próxima execução lê {source} inteira de novo, então corrija antes essa tabela ou o pipeline."
    ),
    "warehouse.nothing_published": "Nenhuma execução publicou {table:q} e suas rejeitadas neste servidor.",
    "warehouse.no_loads": "Uma tabela em servidor não tem cargas, então `--load` não se aplica.",
    "warehouse.exported": (
        "{rows:linha gravada|linhas gravadas} em {path}. Corrija-as na tabela de origem e rode de novo."
    ),
    "warehouse.no_identity": (
        "Uma linha de tabela de warehouse não tem identidade duradoura, então não pode ser reenviada nem dispensada. "
        "Corrija-a na tabela de origem e rode de novo: toda execução em servidor refaz tudo."
    ),
}
