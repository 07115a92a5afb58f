import codecs

import pytest
from support import write
from support.producers import contract_for, doubts, place

from lastro.contract.types import BOOLEAN, STRING, DataType
from lastro.evolution.producer import delivered
from lastro.messages import LastroError

CREATE = "CREATE TABLE vendas (id int PRIMARY KEY, valor numeric(12, 2));"
RENAME = "ALTER TABLE vendas RENAME COLUMN valor TO valor_total;"
BACK = "ALTER TABLE vendas RENAME COLUMN valor_total TO valor;"


def replayed(files, table="vendas", dialect=None, **contract):
    files = files if isinstance(files, dict) else {f"{at}.sql": text for at, text in enumerate(files, 1)}
    for name, text in files.items():
        write(f"migrations/{name}", text)
    return delivered("migrations", [contract_for(("vendas", table), **contract)], dialect=dialect)


def vendas(delivery):
    assert doubts(delivery) == []
    return delivery.tables["shop", "vendas"]


def names(delivery):
    return " ".join(column.name for column in vendas(delivery).columns)


def described(delivery):
    return [(column.name, column.type_name, column.nullable) for column in vendas(delivery).columns]


def gone(delivery):
    return {name: (fate.renamed_to, *place(fate.location)) for name, fate in vendas(delivery).gone.items()}


def test_a_rename_points_at_its_statement():
    delivery = replayed([CREATE, f"-- Monday\n\n/* two\nlines */\n{RENAME}"])
    assert gone(delivery) == {"valor": ("valor_total", "2.sql", 5)}
    assert [place(column.location) for column in vendas(delivery).columns] == [("1.sql", 1), ("2.sql", 5)]
    assert vendas(delivery).columns[1].type == DataType("decimal", precision=12, scale=2)


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        ("ALTER TABLE vendas RENAME valor_total TO total", dict.fromkeys(("valor", "valor_total"), "total")),
        ("ALTER TABLE vendas DROP valor_total", dict.fromkeys(("valor", "valor_total"))),
        (BACK, {"valor_total": "valor"}),
        ("ALTER TABLE vendas ADD valor int", {}),
    ],
)
def test_a_chain_of_renames_ends_at_the_last_name(later, expected):
    assert gone(replayed([CREATE, RENAME, later])) == {old: (new, "3.sql", 1) for old, new in expected.items()}


@pytest.mark.parametrize(
    ("later", "new_name"),
    [
        ("DROP TABLE IF EXISTS other, vendas CASCADE", None),
        ("ALTER TABLE vendas RENAME TO a; ALTER TABLE a RENAME TO pedidos", "pedidos"),
        ("ALTER TABLE vendas RENAME TO a; DROP TABLE a", None),
        ("CREATE SCHEMA old; ALTER TABLE vendas SET SCHEMA old", "old.vendas"),
        ("DROP SCHEMA public CASCADE", None),
    ],
)
def test_a_table_that_is_no_longer_there(later, new_name):
    table = vendas(replayed([CREATE, later]))
    assert (table.columns, table.renamed_to, place(table.location)) == (None, new_name, ("2.sql", 1))


@pytest.mark.parametrize(
    ("dialect", "written", "kind"),
    [
        ("bigquery", "STRUCT<a INT64 NOT NULL, key STRING>", "object"),
        ("bigquery", "ARRAY<STRUCT<a NUMERIC(5, 2) NOT NULL>>", "array"),
        ("spark", "STRUCT<first: STRING COMMENT 'x', b: MAP<STRING, INT>>", "object"),
    ],
)
def test_what_a_nested_type_says_of_its_fields_is_not_said_of_the_column(dialect, written, kind):
    script = f"CREATE TABLE vendas (id {written} NOT NULL); ALTER TABLE vendas ADD COLUMN valor {written}"
    found = [(each.name, each.type.kind, each.nullable) for each in vendas(replayed([script], dialect=dialect)).columns]
    assert found == [("id", kind, False), ("valor", kind, True)]


@pytest.mark.parametrize("condition", ["map < 3", "map < id"])
def test_a_comparison_does_not_hide_the_next_action(condition):
    later = f"ALTER TABLE vendas ADD map int; ALTER TABLE vendas ALTER id TYPE bool USING {condition}, DROP valor"
    assert names(replayed([CREATE, later])) == "id map"


def test_a_table_that_no_migration_names_is_left_out():
    assert replayed(["CREATE TABLE other (id int)"]).tables == {}


@pytest.mark.parametrize("promised", ["valor", "valor_total"])
def test_a_table_older_than_the_migrations_starts_as_its_contract_says(promised):
    assert names(replayed([RENAME], columns=("id", promised))) == "id valor_total"
    assert names(replayed([RENAME.replace("TABLE", "TABLE IF EXISTS")], columns=("id", promised))) == "id valor_total"


LAYOUTS = {
    "natural": {"2_a.sql": CREATE, "10_b.sql": RENAME},
    "unnumbered": {"init.sql": CREATE, "change.sql": RENAME},
    "flyway": {
        "z/V1__a.sql": "CREATE TABLE vendas (id int)",
        "V1_2__b.sql": "ALTER TABLE vendas ADD x int",
        "V1.10__c.sql": "ALTER TABLE ${flyway:defaultSchema}.vendas RENAME x TO valor",
        "U1.10__c.sql": "DROP TABLE vendas",
        "R__last.sql": RENAME,
    },
    "flyway baseline": {"V1__a.sql": CREATE, "B1__all.sql": CREATE, "V2__b.sql": RENAME},
    "golang-migrate": {"1_a.up.sql": CREATE, "2_b.up.sql": RENAME, "2_b.down.sql": BACK, "1_a.down.sql": "DROP"},
    "twins": {"1_a.sql": CREATE, "1_a_rollback.sql": "DROP TABLE vendas", "2_scale_down.sql": RENAME},
    "diesel": {
        "20240102090000_a/up.sql": CREATE,
        "2024-02-01-0900_b/up.sql": RENAME,
        "2024-02-01-0900_b/down.sql": BACK,
    },
    "prisma": {"20240101_z/migration.sql": CREATE, "20240201_a/migration.sql": RENAME},
    "dbmate": {
        "migrations/1_a.sql": f"-- migrate:up\n{CREATE}\n-- migrate:down\nDROP TABLE vendas;",
        "migrations/2_b.sql": f"-- migrate:up transaction:false\n{RENAME}\n-- migrate:down\n{BACK}",
        "schema.sql": "CREATE TABLE schema_migrations (version text); CREATE TABLE vendas (id int, stale int)",
    },
    "goose": {"1.sql": f"-- +goose Down\n{BACK}\n-- +goose Up\n-- +goose StatementBegin\n{CREATE}{RENAME}"},
    "tern": {"1.sql": f"{CREATE}{RENAME}\n---- create above / drop below ----\n{BACK}"},
    "sqitch": {
        "sqitch.plan": "%project=shop\n\nz 2024 Ana\n@v1 2024 Ana\nz [z@v1] 2024 Ana\na [z] 2024 Ana # why",
        "deploy/z@v1.sql": "\\set ON_ERROR_STOP on\nBEGIN;\nCREATE TABLE vendas (id int);\nCOMMIT;",
        "deploy/z.sql": "ALTER TABLE vendas ADD valor int",
        "deploy/a.sql": RENAME,
        "revert/a.sql": BACK,
    },
    "dump": {"1.sql": f"{CREATE}\nCOPY public.vendas (id) FROM stdin;\nit's\n\\.\n{RENAME}"},
    "encodings": {"1.sql": codecs.BOM_UTF16_LE + CREATE.encode("utf-16-le"), "2.sql": b"-- \xe7\r\n" + RENAME.encode()},
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_tool_s_order_and_only_the_way_up(layout):
    delivery = replayed(LAYOUTS[layout])
    assert names(delivery) == "id valor_total"
    assert vendas(delivery).columns[0].type_name == "int"


def test_quotes_keep_case_in_postgres():
    script = 'CREATE TABLE Vendas (ID int, "Valor" int, valor int, "a b" int); ALTER TABLE "vendas" DROP VALOR'
    assert names(replayed([script])) == "id Valor a b"


SCHEMAS = """
    CREATE SCHEMA a; CREATE SCHEMA b; CREATE TABLE a.vendas (x int); SET search_path TO b, public;
    CREATE TABLE vendas (y int); CREATE TEMP TABLE vendas (t int); DROP TABLE vendas; ALTER TABLE vendas ADD z int
"""


def test_the_schema_comes_from_the_name_or_the_server():
    assert names(replayed([SCHEMAS], "a.vendas")) == "x"
    assert names(replayed([SCHEMAS], servers=[{"server": "pg", "type": "postgres", "schema": "b"}])) == "y z"
    assert doubts(replayed([SCHEMAS])) == [("vendas", "ambiguous", "1.sql", 3)]


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("CREATE VIEW vendas AS SELECT * FROM base", "id valor"),
        ("CREATE VIEW vendas (a, b) AS SELECT id, valor FROM base WITH CHECK OPTION", "a b"),
        ("CREATE MATERIALIZED VIEW vendas AS SELECT b.*, count(*) FROM base b WITH NO DATA", "id valor count"),
        ("CREATE VIEW vendas AS SELECT 1 a; CREATE OR REPLACE VIEW vendas AS SELECT 1 a, 2 b", "a b"),
        ("CREATE VIEW vendas AS SELECT * FROM base; ALTER TABLE base RENAME valor TO v", "id valor"),
        ("CREATE VIEW vendas AS SELECT * FROM base; ALTER VIEW vendas RENAME valor TO v", "id v"),
        ("CREATE TABLE vendas AS WITH t AS (SELECT id k FROM base) SELECT * FROM t JOIN t u USING (k)", "k"),
        ("CREATE TABLE vendas AS TABLE base", "id valor"),
        ("SELECT id INTO vendas FROM base", "id"),
        ("CREATE TABLE vendas (x int, LIKE base INCLUDING ALL)", "x id valor"),
        ("CREATE TABLE vendas (x int) INHERITS (base); ALTER TABLE base DROP valor", "id x"),
        ("CREATE TABLE vendas PARTITION OF base FOR VALUES IN (1); ALTER TABLE base ADD y int", "id valor y"),
        ("CREATE TABLE vendas (key text, index int, comment text, CHECK (index > 0))", "key index comment"),
        ("CREATE TYPE e AS ENUM ('a'); CREATE TABLE vendas (id int, s e); DROP TYPE e CASCADE", "id"),
    ],
)
def test_ways_to_make_a_table(script, expected):
    assert names(replayed(["CREATE TABLE base (id int, valor int)", script])) == expected


def test_a_view_goes_with_what_it_reads():
    made = "CREATE TABLE base (id int, valor int, x int); CREATE VIEW vendas AS SELECT id, valor FROM base"
    assert names(replayed([made, "ALTER TABLE base DROP x CASCADE"])) == "id valor"
    assert vendas(replayed([made, "ALTER TABLE base DROP valor CASCADE"])).columns is None
    broken = replayed([made, "ALTER TABLE base CHANGE valor v int"], dialect="mysql")
    assert doubts(broken) == [("vendas", "view_broken", "2.sql", 1)]


def test_an_alias_in_a_view_is_a_rename():
    view = "CREATE VIEW vendas AS SELECT valor{} FROM base;"
    delivery = replayed([view.format(""), "DROP VIEW vendas;\n" + view.format(" AS valor_total")])
    assert gone(delivery) == {"valor": ("valor_total", "2.sql", 2)}


def test_mysql():
    delivery = replayed(
        [
            """CREATE TABLE `novas` (`id` int(11) unsigned AUTO_INCREMENT, valor decimal(12,2) NOT NULL, a int, b text,
               pago tinyint(1) DEFAULT NULL COMMENT 'NOT NULL', PRIMARY KEY (`id`), KEY k (a)) ENGINE=InnoDB; # it's""",
            """RENAME TABLE novas TO vendas;
               DELIMITER //
               CREATE TRIGGER t BEFORE INSERT ON vendas FOR EACH ROW BEGIN IF 1 THEN SET NEW.a = 1; END IF; END//
               DELIMITER ;
               ALTER TABLE Vendas CHANGE VALOR valor_total decimal(14,2), MODIFY id bigint, DROP INDEX k,
                 ADD (uf char(2) CHARACTER SET latin1 NOT NULL), CHANGE a b int FIRST,
                 CHANGE b a text, ALGORITHM=COPY""",
        ]
    )
    assert described(delivery) == [
        ("b", "int", True),
        ("id", "bigint", False),
        ("valor_total", "decimal(14,2)", True),
        ("a", "text", True),
        ("pago", "tinyint(1)", True),
        ("uf", "char(2)", False),
    ]
    assert vendas(delivery).columns[4].type == BOOLEAN
    assert gone(delivery)["valor"] == ("valor_total", "2.sql", 5)


def test_tsql():
    script = """\
        IF OBJECT_ID(N'dbo.novas') IS NOT NULL DROP TABLE dbo.novas
        CREATE TABLE [dbo].[novas] ([id] [int] IDENTITY(1,1), valor money NOT NULL, x bit, y int,
          CONSTRAINT pk PRIMARY KEY CLUSTERED ([id] ASC) WITH (PAD_INDEX = OFF) ON [PRIMARY]) ON [PRIMARY]
        GO
        EXEC sp_rename 'dbo.novas', 'vendas'
        EXEC sys.sp_rename @objname = N'[dbo].[vendas].[valor]', @newname = N'valor_total', @objtype = 'COLUMN';
        IF NOT EXISTS (SELECT * FROM sys.columns WHERE name = 'uf')
        BEGIN
          ALTER TABLE vendas ADD uf nvarchar(2) NOT NULL DEFAULT 'SP', comment nvarchar(max)
        END
        ALTER TABLE vendas DROP COLUMN x, y
        ALTER TABLE vendas WITH CHECK ADD CONSTRAINT f FOREIGN KEY (uf) REFERENCES ufs (uf) ON DELETE SET NULL
        ALTER TABLE vendas ALTER COLUMN valor_total decimal(14, 2)
        EXEC sp_rename 'vendas.ix', 'iy', 'INDEX'
        GO
    """
    delivery = replayed([script])
    assert described(delivery) == [
        ("id", "int", False),
        ("valor_total", "decimal(14,2)", True),
        ("uf", "nvarchar(2)", False),
        ("comment", "nvarchar(max)", True),
    ]
    assert gone(delivery)["valor"] == ("valor_total", "1.sql", 6)
    unsure = replayed([script, "IF @old = 1\n  ALTER TABLE vendas ADD valor int\nALTER TABLE vendas ADD z int"])
    assert doubts(unsure) == [("vendas", "conditional", "2.sql", 2)]


def test_a_table_rebuilt_for_sqlite():
    rebuilt = """\
        PRAGMA foreign_keys=OFF;
        CREATE TABLE "new_vendas" (
            "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
            "valor_total" REAL
        );
        INSERT INTO "new_vendas" ("id", "valor_total") SELECT "id", "valor" FROM "vendas";
        DROP TABLE "vendas";
        ALTER TABLE "new_vendas" RENAME TO "vendas";
    """
    delivery = replayed(["CREATE TABLE vendas (id, valor, obs)", rebuilt])
    assert gone(delivery) == {"valor": ("valor_total", "2.sql", 2), "obs": (None, "2.sql", 2)}


@pytest.mark.parametrize(
    ("dialect", "script", "expected"),
    [
        ("oracle", "ALTER TABLE vendas ADD (a NUMBER(3), b DATE) ; ALTER TABLE vendas DROP (valor, a)", "ID B"),
        ("snowflake", "CREATE TABLE n CLONE vendas; ALTER TABLE n DROP id; ALTER TABLE vendas SWAP WITH n", "VALOR"),
        (
            "bigquery",
            "ALTER TABLE `p.d.vendas` ADD COLUMN s STRUCT<a INT64, b STRING>, ADD COLUMN t DATE",
            "id valor s t",
        ),
        ("spark", "ALTER TABLE vendas ADD COLUMNS (a MAP<STRING, ARRAY<INT>>, b INT)", "id valor a b"),
    ],
)
def test_other_dialects(dialect, script, expected):
    assert names(replayed([CREATE, script], dialect=dialect)) == expected


def test_domains_and_enums_have_the_type_of_their_values():
    script = """CREATE DOMAIN uf AS char(2) NOT NULL; CREATE TYPE "Status" AS ENUM ('a');
        CREATE TABLE vendas (a uf, b public."Status", c geometry)"""
    found = [(column.type, column.nullable) for column in vendas(replayed([script])).columns]
    assert found == [(DataType("string", length=2), False), (STRING, True), (None, True)]


@pytest.mark.parametrize(
    "script",
    [
        "CREATE UNIQUE INDEX CONCURRENTLY i ON vendas (id); DROP INDEX i; COMMENT ON TABLE vendas IS 'DROP; it'",
        "INSERT INTO vendas VALUES (1, 2); UPDATE vendas SET valor = 1; SELECT setval('s', max(id)) FROM vendas",
        "GRANT SELECT ON TABLE vendas TO bi; ALTER TABLE vendas OWNER TO ana, ENABLE ROW LEVEL SECURITY",
        "ALTER TABLE ONLY vendas ADD CONSTRAINT c CHECK (valor IS NOT NULL) NOT VALID, ALTER valor SET DEFAULT 0",
        "ALTER TABLE vendas RENAME CONSTRAINT a TO b; ALTER TABLE vendas DROP COLUMN IF EXISTS never",
        "CREATE TRIGGER t BEFORE UPDATE ON vendas FOR EACH ROW EXECUTE FUNCTION touch()",
        "DO $$ BEGIN ALTER TABLE vendas_antigas DROP valor; END $$",
        "ALTER TABLE IF EXISTS never RENAME TO vendas",
        "CREATE TABLE IF NOT EXISTS vendas (other int); FROBNICATE clientes",
        "CREATE FUNCTION f() RETURNS int BEGIN ATOMIC SELECT CASE WHEN true THEN 1 END; END",
        "CREATE FUNCTION f() RETURNS trigger AS $$ BEGIN UPDATE vendas SET valor = 0; RETURN NEW; END $$; SELECT f()",
        "CREATE OR REPLACE FUNCTION f() RETURNS TABLE (id int) AS $$ SELECT id FROM vendas $$ LANGUAGE sql",
        "DO $$ BEGIN UPDATE vendas SET valor = 0; CREATE INDEX i ON vendas (id); END $$",
    ],
)
def test_what_leaves_the_columns_alone_is_quiet(script):
    assert described(replayed([CREATE, script])) == [("id", "int", False), ("valor", "numeric(12,2)", True)]


DYNAMIC = "CREATE FUNCTION f(t text) RETURNS void AS $$ BEGIN EXECUTE format('ALTER TABLE %I DROP valor', t); END $$;"


@pytest.mark.parametrize(
    ("script", "table", "reason"),
    [
        (f"DO $$ BEGIN {RENAME} END $$", "vendas", "code"),
        (f"CREATE FUNCTION f() RETURNS void AS $f$ {RENAME} $f$ LANGUAGE sql", "vendas", "code"),
        (f"{DYNAMIC} SELECT f('vendas')", "vendas", "code"),
        (f"{DYNAMIC} SELECT f(tablename) FROM pg_tables", None, "variable_name"),
        ("DO $$ BEGIN EXECUTE 'DROP TABLE ' || t; END $$", None, "variable_name"),
        ("SET @sql = 'ALTER TABLE vendas DROP valor'", "vendas", "code"),
        ("CREATE FUNCTION f(q text) RETURNS void AS $$ BEGIN EXECUTE q || ' vendas'; END $$", "vendas", "code"),
        ("DO $$ BEGIN PERFORM archive('vendas'); END $$", "vendas", "code"),
        ("CALL archive('vendas')", "vendas", "code"),
        ("ALTER TABLE ${table} DROP valor", None, "variable_name"),
        ("\\ir ../other.sql", None, "include"),
        ("ALTER TABLE vendas FROBNICATE valor", "vendas", "unreadable"),
        ("ALTER TABLE vendas ADD x numeric(1", "vendas", "unreadable"),
        ("ALTER TABLE vendas DROP never", "vendas", "no_column"),
        ("ALTER TABLE vendas ADD valor int", "vendas", "column_exists"),
        (CREATE, "vendas", "made_twice"),
        (f"BEGIN; {RENAME} ROLLBACK", "vendas", "rolled_back"),
        ("DROP TABLE vendas; CREATE VIEW vendas AS SELECT * FROM elsewhere", "vendas", "unknown_star"),
        ("DROP TABLE vendas; CREATE TABLE vendas (LIKE elsewhere)", "vendas", "unknown_model"),
    ],
)
def test_what_cannot_be_resolved_is_never_passed(script, table, reason):
    assert doubts(replayed([CREATE, f"\n{script}"], dialect="postgres")) == [(table, reason, "2.sql", 2)]


def test_a_file_that_is_not_sql_is_never_passed():
    files = {"V1__a.sql": CREATE, "V2__b.java": 'run("ALTER TABLE vendas")', "V3__c.sql": "ALTER TABLE vendas ADD 'x"}
    expected = [("vendas", "program", "V2__b.java", None), ("vendas", "unreadable_file", "V3__c.sql", None)]
    assert doubts(replayed(files)) == expected


def test_a_doubt_follows_its_table():
    block = "DO $$ BEGIN ALTER TABLE {} DROP valor; END $$;"
    renamed = ["CREATE TABLE novas (valor int)", block.format("novas"), "ALTER TABLE novas RENAME TO vendas"]
    assert doubts(replayed(renamed)) == [("vendas", "code", "2.sql", 1)]
    assert names(replayed([CREATE, block.format("vendas"), f"DROP TABLE vendas; {CREATE}"])) == "id valor"


@pytest.mark.parametrize(
    ("source", "dialect", "reason"),
    [
        ("nowhere", None, "unknown_source"),
        ("empty", None, "no_migrations"),
        ("empty/notes.txt", None, "unknown_file"),
        ("empty", "postgre", "unknown_dialect"),
    ],
)
def test_a_source_that_cannot_be_used(source, dialect, reason):
    write("empty/notes.txt", "hello")
    with pytest.raises(LastroError) as raised:
        delivered(source, [contract_for("vendas")], dialect=dialect)
    assert raised.value.message.id == f"producer.{reason}"
