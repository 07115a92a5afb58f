"""The hint for a column whose values all fail their declared format."""

import pytest
from support import write

from lastro.files.profile.fit import better_fit
from lastro.pipeline.fields import Field
from lastro.pipeline.reader import load_pipeline


def hint(logical_type, steps, texts, options="{}"):
    column = f"{{name: x, logicalType: {logical_type}, logicalTypeOptions: {options}}}"
    write("c.yaml", f"apiVersion: v3.1.0\nkind: DataContract\nschema: [{{name: t, properties: [{column}]}}]")
    pipeline = load_pipeline(write("p.yaml", f"contract: c.yaml\ncolumns: {{x: {steps}}}"))
    found = better_fit(Field.of(pipeline.table.columns[0], pipeline.columns["x"]), texts)
    return found and found.params.get("settings", found.id)


@pytest.mark.parametrize(
    ("logical_type", "steps", "texts", "expected"),
    [
        ("date", "{format: yyyy-MM-dd}", ["25/12/2026", "03/04/2026", "NULL"], ["format: dd/MM/yyyy"]),
        ("date", "{format: yyyy-MM-dd}", ["03/04/2026"], ["format: dd/MM/yyyy", "format: MM/dd/yyyy"]),
        ("date", "{format: dd/MM/yyyy}", ["2026-12-25"], ["format: yyyy-MM-dd"]),
        ("date", "{clean: trim}", ["25/12/26"], ["format: dd/MM/yy"]),
        ("date", "{format: yyyy-MM-dd}", ["25/12/2026", "soon"], None),
        ("date", "{format: yyyy-MM-dd}", ["31/02/2026"], None),
        ("number", '{decimal_mark: ","}', ["1.5", "1,299.90"], ['decimal_mark: "."']),
        ("number", '{decimal_mark: ","}', ["1.5", "x"], None),
        ("date", "{clean: trim}", ["46106", "46107,5"], "fit.serial_days"),
        ("integer", "{clean: trim}", ["x"], None),
    ],
)
def test_another_spelling(logical_type, steps, texts, expected):
    assert hint(logical_type, steps, texts) == expected


def test_another_document():
    assert hint("string", "{clean: trim}", ["11.222.333/0001-81"], "{format: cpf}") == ["format: cnpj"]
