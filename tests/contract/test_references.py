import pytest
from support.contracts import loaded, odcs_text

from lastro import LastroError
from lastro.contract.references import resolve

TEXT = odcs_text("""
    schema:
      - name: crm.people
        id: t1
        properties:
          - {name: id, id: c1}
          - {name: home, id: c2, properties: [{name: street, id: c3}]}
          - {name: phones, items: {properties: [{name: number}]}}
""")


@pytest.mark.parametrize("file", ["", "other/people.yaml#", "file://other/people.yaml#"])
@pytest.mark.parametrize(
    ("reference", "path"),
    [
        ("crm.people.id", ["id"]),
        ("crm.people.home.street", ["home", "street"]),
        ("crm.people.phones.number", ["phones", "number"]),
        ("schema/t1/properties/c1", ["id"]),
        ("/schema/t1/properties/c2/properties/c3", ["home", "street"]),
    ],
)
def test_by_name_and_by_id_here_and_in_another_file(file, reference, path):
    here, there = loaded(TEXT), loaded(TEXT, "other/people.yaml")
    target = resolve(file + reference, here)
    assert [column.name for column in target.path] == path
    assert target.contract.location == (there if file else here).location


@pytest.mark.parametrize(
    ("reference", "words"),
    [
        ("crm.people.hom", "Did you mean `home`"),
        ("nobody.id", "no table `nobody`"),
        ("schema/t1/properties/c9", "no column `c9`"),
        ("id", "`table.column`"),
        ("https://example.invalid/a.yaml#a.b", "never reads the network"),
    ],
)
def test_what_leads_nowhere_says_why(reference, words):
    with pytest.raises(LastroError, match=words):
        resolve(reference, loaded(TEXT))
