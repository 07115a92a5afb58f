"""Running a dbt project's tests."""

WORDING = {
    "dbt_tests.bad_manifest": (
        "O dbt gerou um manifest que o lastro não consegue ler. É preciso o dbt 1.7 ou mais recente."
    ),
    "dbt_tests.bad_program": "`LASTRO_DBT_EXECUTABLE` aponta para {path}, que não é um programa.",
    "dbt_tests.deps_failed": "`dbt deps` não conseguiu instalar os pacotes: {cause}.",
    "dbt_tests.folder_outside": "As pastas de um projeto dbt devem ser caminhos simples dentro dele, e `{path}` não é.",
    "dbt_tests.found": "O teste encontrou {failures:falha|falhas}.",
    "dbt_tests.found_beyond": "O teste encontrou {failures:falha|falhas}, o que é {condition}.",
    "dbt_tests.no_program": "O dbt não está instalado. Ele vem com o extra lastro[dbt]. "
    "Em um clone do lastro, rode: pip install '.[dbt]'",
    "dbt_tests.no_project": "Não há projeto dbt em {path}.",
    "dbt_tests.no_result": "O dbt não deu resultado para este teste. A saída dele está no relatório.",
    "dbt_tests.no_tests": "O projeto dbt em {path} não tem nenhum teste habilitado, então nada foi testado.",
    "dbt_tests.not_a_number": "No servidor, `{key}` deve ser um número inteiro maior que 0, e não `{value}`.",
    "dbt_tests.not_run": "O dbt não conseguiu executar o teste: {cause}.",
    "dbt_tests.not_selected": "O seletor padrão do projeto deixa este teste de fora.",
    "dbt_tests.out_of_time": "Os testes do dbt foram interrompidos após {seconds:d} s.",
    "dbt_tests.parse_failed": "O dbt não conseguiu ler o projeto, então nenhum teste foi executado: {cause}.",
    "dbt_tests.passed": "O teste passou.",
    "dbt_tests.stopped": "Não executado, por causa do erro em `dbt`.",
    "dbt_tests.stray": "{test:q} não foi executado: o projeto não tem modelo nem source {missing:q}.",
    "dbt_tests.unit_differs": "O modelo não devolve as linhas que o teste unitário espera.",
    "dbt_tests.unknown_server": (
        "Os testes do dbt rodam em servidores do tipo duckdb, postgres ou bigquery, e não `{type}`."
    ),
}
