from pathlib import Path

import pytest
from playwright.sync_api import expect
from support import write
from support.console import BROWSER, expect_counts, visiting
from support.projects import Project, column

import lastro
from lastro.lake.folders import Lake

pytestmark = BROWSER


def deliver(name, good, bad=0):
    write(f"in/{name}.csv", "n\n" + "1\n" * good + f"{name}\n" * bad)


def daily(settings=""):
    return Project([column("n", "integer")], f"source: {{path: in/*.csv}}\n{settings}")


def confirm(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    page.get_by_role("dialog").get_by_role("button", name=name).click()


def test_an_empty_folder_explains_each_page_and_gets_no_lake(page, console):
    expect(page.get_by_role("link", name="Upload a file")).to_have_attribute("href", "/sources")
    for path in ("/runs", "/rejects", "/data", "/contracts", "/contracts/reports"):
        page.goto(path)
        expect(page.locator(".empty h2")).to_be_visible()
    for path in ("/runs/x", "/rejects/x", "/data/silver/x", "/contracts/reports/x/y", "/api/jobs/x", "/downloads/x"):
        assert console.client.get(path).status_code == 404, path
    assert console.client.get("/runs?page=0").json()["error"]["id"] == "console.bad_request"
    assert list(console.folder.iterdir()) == []


def test_run_from_the_overview_and_read_the_sum_and_the_rules(page):
    Project.aurora()
    page.reload()
    page.get_by_role("button", name="Run").click()
    expect_counts(page, 7, 2, 5)
    expect(page.locator(".rules li")).to_have_count(5)
    page.get_by_role("button", name="Run again").click()
    expect(page.locator("h1")).to_contain_text("Unchanged")
    page.go_back()
    page.get_by_role("link", name="vendas.uf.format").click()
    expect(page.locator("[data-reject]")).to_have_attribute("data-reject", "vendas:L1-5")


def test_a_halted_load_is_retried_forced_or_discarded(page):
    project = daily("guard: {max_invalid: 1}")
    deliver("a", 3), deliver("b", 1, 2), deliver("c", 1, 4)
    page.goto(f"/runs/{lastro.run(project.path).run}")
    held = page.locator(".pending li")
    expect(held).to_contain_text(["in/b.csv", "in/c.csv"])
    with page.expect_navigation():
        held.first.get_by_role("button", name="Retry").click()
    expect(held).to_have_count(2)
    held.last.get_by_role("button", name="Discard").click()
    page.get_by_role("dialog").get_by_role("button", name="Discard").click()
    expect(held).to_have_count(1)
    confirm(page, "Accept anyway")
    expect_counts(page, 6, 4, 2)
    expect(held).to_have_count(0)


def test_a_jump_is_marked_and_its_run_rolled_back(page):
    project = daily()
    deliver("a", 100, 1), deliver("b", 100, 2)
    lastro.run(project.path)
    deliver("c", 60, 40)
    lastro.run(project.path)
    page.goto("/runs")
    expect(page.locator(".chart a")).to_have_count(3)
    assert page.locator(".chart .jump title").text_content().startswith("in/c.csv")
    page.locator(".chart .jump").click()
    expect_counts(page, 303, 260, 43)
    confirm(page, "Roll back")
    expect_counts(page, 203, 200, 3)
    assert len(project.silver()) == 200
    page.get_by_role("button", name="Retry").click()
    expect_counts(page, 303, 260, 43)


def test_pages_answer_while_a_run_waits_and_tell_when_it_ends(page, console):
    project = daily()
    deliver("a", 2)
    lastro.run(project.path)
    deliver("b", 3)
    page.reload()
    with Lake(console.lake).locked("t"):
        page.get_by_role("button", name="Run").click()
        page.get_by_role("button", name="Go on in the background").click()
        page.get_by_role("link", name="Data").first.click()
        expect(page.locator("table.data tbody tr")).to_have_count(2)
        expect(page.locator(".job-strip")).to_contain_text("Running t")
    page.get_by_role("link", name="See the result").click()
    expect_counts(page, 5, 5, 0)


def test_a_run_that_cannot_start_says_why(page):
    daily()
    page.reload()
    page.get_by_role("button", name="Run").click()
    expect(page.get_by_role("alert")).to_contain_text("in/*.csv")
    expect(page.get_by_role("button", name="Run")).to_be_enabled()


def test_a_corrections_rollback_can_be_applied_again(console):
    project = Project.aurora()
    lastro.run(project.path)
    for path, body in (("rejects/vendas/resubmit", {"L1-5": {"uf": "MG"}}), ("rollback", {"table": "vendas"})):
        job = console.finish(console.client.post(f"/api/{path}", json=body))
    assert (len(project.silver()), "Apply again" in console.client.get(job["url"]).text) == (2, True)
    job = console.finish(console.client.post("/api/retry", json={"table": "vendas"}))
    assert (len(project.silver()), "Apply again" in console.client.get(job["url"]).text) == (3, False)


@pytest.mark.parametrize("language", ["en", "pt-BR"])
def test_a_run_page_offers_its_buttons_in_place_of_commands(console, language):
    def shown(result):
        text = console.client.get(f"/runs/{result.run}", headers={"accept-language": language}).text
        assert "`runs " in " ".join([result.message, *result.warnings])
        return 'data-post="/api/discard"' in text, "<code>runs " in text

    project = daily("guard: {max_invalid: 1}")
    deliver("a", 1), deliver("b", 1, 2)
    lastro.run(project.path)
    deliver("b", 2)
    assert shown(lastro.run(project.path)) == (True, False)
    console.finish(console.client.post("/api/discard", json={"table": "t"}))
    console.finish(console.client.post("/api/rollback", json={"table": "t"}))
    assert shown(lastro.run(project.path)) == (True, False)


def test_the_browsers_language_then_the_switches(browser, console):
    project = daily()
    deliver("a", 1200, 1)
    run = lastro.run(project.path).run
    with visiting(browser, console, locale="pt-BR", color_scheme="dark") as page:
        page.goto(f"/runs/{run}")
        expect_counts(page, "1.201", "1.200", 1)
        expect(page.locator(".rules")).to_contain_text("inteiro")
        page.get_by_role("button", name="Alternar entre claro e escuro").click()
        page.get_by_role("button", name="English").click()
        expect_counts(page, "1,201", "1,200", 1)
        expect(page.locator("html")).to_have_attribute("data-theme", "light")


def test_every_page_fits_a_phone_and_labels_its_controls_in_portuguese(browser, console):
    run = lastro.run(Project.aurora().path).run
    unlabelled = """() => [...document.querySelectorAll("input, textarea, select, button, a")]
        .filter(each => !each.ariaLabel && !each.labels?.length)
        .filter(each => !each.matches("a, button") || !each.textContent.trim())
        .map(each => each.outerHTML)"""
    paths = ("/", "/runs", f"/runs/{run}", "/rejects", "/data", "/data/sql", "/contracts/view?file=vendas.odcs.yaml")
    with visiting(browser, console, locale="pt-BR", viewport={"width": 390, "height": 700}) as page:
        for path in paths:
            page.goto(path)
            assert (page.evaluate("document.documentElement.scrollWidth"), page.evaluate(unlabelled)) == (390, []), path


def test_a_lake_is_still_shown_when_its_pipeline_is_broken(console):
    run = lastro.run(Project.aurora().path).run
    Path("vendas.pipeline.yaml").write_text("contract: vendas.odcs.yaml\ndedup: 1\n")
    assert "vendas.pipeline.yaml:2" in console.client.get("/").text
    assert console.client.get(f"/runs/{run}").status_code == 200
    assert console.client.get("/rejects/vendas").text.count('class="offending"') == 3
    error = console.client.post("/api/run", json={"table": "vendas"}).json()["error"]
    assert (Path(error["file"]).name, error["line"]) == ("vendas.pipeline.yaml", 2)


def test_a_table_made_from_a_bare_contract_is_run_by_it(console):
    Project([column("n", "integer")]).path.unlink()
    assert console.client.post("/api/run", json={"table": "t"}).status_code == 404
    lastro.run("t.odcs.yaml", write("t.csv", "n\n1\n"))
    assert console.finish(console.client.post("/api/run", json={"table": "t"}))["state"] == "done"
