"""report.html, as headless Chromium shows it."""

import base64
import csv
import io
import re
import shutil
from urllib.parse import unquote
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("Chromium is not installed, so no report was opened")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--host-resolver-rules=MAP * ~NOTFOUND"])


@pytest.fixture
def show(browser, tmp_path):
    """Opens a copy, away from its folder, and checks what holds for every report."""
    # Without the page's policy, which would hide a fault in its escaping.
    context = browser.new_context(bypass_csp=True, offline=True, viewport={"width": 1200, "height": 900})

    def open_report(run):
        address = shutil.copy(run.folder / "report.html", tmp_path / "alone.html").as_uri()
        page = context.new_page()
        events = []
        for kind in ("request", "dialog", "console", "pageerror"):
            page.on(kind, lambda event: events.append(getattr(event, "url", event)))
        page.goto(address)
        assert [event for event in events if not str(event).startswith("data:")] == [address]
        assert page.locator("script, [onerror], iframe, object, embed").count() == 0
        widths = page.locator("img").evaluate_all("images => images.map(image => image.naturalWidth)")
        assert min(widths) > 0
        assert not re.search(r"\b(nan|inf)\b", page.inner_text("body"))
        assert page.text_content("pre") == (run.folder / "case.yaml").read_text()
        assert page.text_content(".status").lower() == run.result["status"].replace("_", " ")
        assert f"{run.result['seconds']['total']:.2f} s" in section(page, "Timing").inner_text()
        links = {unquote(link.get_attribute("href")[2:]) for link in page.locator("a").all()}
        files = {file.name for file in run.folder.glob("[!.]*") if file.is_file()}
        assert links == files - {"report.html"}
        return page

    yield open_report
    context.close()


def section(page, title):
    return page.locator(f"section:has(> h2:text-is('{title}'))")


def headline(page, label):
    return float(page.inner_text(f".headline:has(h3:text-is('{label}')) b"))


def plot_titles(page):
    return page.locator("svg > title").all_text_contents()


def pixels(page, title):
    png = base64.b64decode(page.get_attribute(f"img[alt='{title}']", "src").split(",")[1], validate=True)
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"))


def test_a_permeability_has_its_answer_errors_and_definition(show, rock_run):
    page = show(rock_run)
    for axis in "xyz":
        found = rock_run.result["permeability"][axis]
        assert headline(page, f"Permeability along {axis}") == pytest.approx(found["mD"], rel=5e-4)
    errors = re.findall(r"± (\S+) % iteration error", page.inner_text(".headlines"))
    expected = [100 * rock_run.result["permeability"][axis]["iteration_error"] for axis in "xyz"]
    assert [float(error) for error in errors] == pytest.approx(expected, rel=0.05)
    assert "superficial velocity" in page.inner_text(".definition")
    assert plot_titles(page) == ["Permeability", "Estimated iteration error"]


def test_the_slices_are_those_of_the_image(show, rock_run, pores):
    page = show(rock_run)
    for title, fluid in (("Slice z = 6", pores[6]), ("Slice y = 7", pores[:, 7]), ("Slice x = 8", pores[:, :, 8])):
        assert np.array_equal(pixels(page, title).mean(axis=2) < 128, fluid)
    solid = pixels(page, "Slice z = 6")[~pores[6]][0]
    assert np.array_equal((pixels(page, "Speed, flow along x") != solid).any(axis=2), pores[6])


def test_the_colours_of_a_slit_follow_poiseuilles_parabola(show, solve):
    gap = {"generate": {"shape": "slit", "size": [8, 20, 4], "width": "16 um", "normal": "y"}, "voxel_size": "1 um"}
    page = show(solve({"study": "permeability", "geometry": gap}, "permeability={axes: [x], boundaries: periodic}"))
    peak = 1000 / (2 * 1e-3) * (8**2 - 0.5**2) * 1e-12
    assert float(page.locator(".ends span").nth(1).inner_text()) == pytest.approx(peak, rel=0.01)
    green = pixels(page, "Speed, flow along x")[1, 2:18, 1].astype(int)  # it rises all along the colour map
    assert (np.diff(green[:8]) > 0).all()
    assert np.abs(green - green[::-1]).max() <= 2


@pytest.mark.parametrize("name", ["rock_run", "pipe_run", "bed_run", "tracer_run"])
def test_the_report_has_every_line_of_the_summary(show, request, name):
    run = request.getfixturevalue(name)
    text = "".join(show(run).inner_text("body").replace("–", "-").split())
    for line in run.summary.splitlines():
        if not line.startswith(("Status", "Results", "Earlier")):
            assert "".join(line.removeprefix("Note:").split()) in text


def test_a_flow_has_its_wall_and_its_curves(show, pipe_run, names):
    page = show(pipe_run)
    inlet, outlet = (pipe_run.result["openings"][name]["pressure"] for name in names[:2])
    assert headline(page, "Pressure drop") == pytest.approx(inlet - outlet, rel=5e-4)
    assert headline(page, "TAWSS") == pytest.approx(pipe_run.result["wall_shear_stress"]["mean"], rel=5e-4)
    assert section(page, "Flow").locator("img").count() == 4
    assert {"Flow at the openings", "Speed at the probes", "Kinetic energy"} <= set(plot_titles(page))


def test_a_bed_has_its_fit_and_its_curve(show, bed_run):
    page = show(bed_run)
    assert headline(page, "Permeability k") == pytest.approx(bed_run.result["fit"]["permeability"], rel=5e-4, abs=0)
    assert plot_titles(page) == ["Resistance of bed.csv", "The gradient at each velocity"]
    assert section(page, "Flow").locator("img").count() == 4


def test_tracers_grey_voxels_and_sub_volumes_are_shown(show, solve, tracer_run, rock_case):
    page = show(tracer_run)
    mean_s = tracer_run.result["tracer"]["x"]["residence_time"]["mean"]
    assert headline(page, "Mean residence time, x") == pytest.approx(mean_s, rel=5e-4)
    assert "Breakthrough" in plot_titles(page)
    page = show(solve("filter_wall.yaml", "output.fields=[]"))
    assert page.locator(".key").nth(1).locator("span").all_inner_texts() == ["fluid", "grey"]
    assert section(page, "Flow").locator("img").count() == 0
    page = show(solve(rock_case, "permeability={axes: [x], sub_volumes: {sizes: [8]}}"))
    assert "Permeability of sub-volumes" in plot_titles(page)


def test_a_run_that_falls_short_says_so_at_the_top(show, solve, rock_case, pipe_case):
    page = show(solve(rock_case, "solver.max_steps=4", code=3))
    assert "NOT CONVERGED" in page.inner_text(".headline")
    assert "solver.max_steps" in page.inner_text("body > .note")
    inlet = next(iter(pipe_case["openings"]))
    torrent = pipe_case["openings"] | {inlet: {"face": "x-", "flow": "1 L/s", "profile": "plug"}}
    run = solve(pipe_case | {"openings": torrent}, "time.until=1 s", code=4)
    page = show(run)
    assert page.inner_text(".failure") == run.result["message"]
    assert page.locator(".headline").count() == 0


def test_the_page_fits_a_telephone(show, pipe_run):
    page = show(pipe_run)
    page.set_viewport_size({"width": 380, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 380


def test_names_stay_text_in_the_report(show, rock_run, pipe_run, names):
    assert show(rock_run).inner_text("h1") == f"{names[0]}.npy"
    page = show(pipe_run)
    assert set(names) <= set(page.locator("th").all_inner_texts())
    assert set(names) <= set(page.locator("svg text").all_text_contents())


def test_names_stay_text_in_csv_and_svg_files(solve, pipe_run, names, tmp_path):
    tables = {file.name: list(csv.reader(file.read_text().splitlines())) for file in pipe_run.folder.glob("*.csv")}
    assert tables["openings.csv"][0][1::2] == [f"flow_m3_s:{name}" for name in names[:2]]
    assert tables["probes.csv"][0][-1] == f"pressure_Pa:{names[2]}"
    for rows in tables.values():
        assert all(heading[0].isalpha() for heading in rows[0])
        assert {len(row) for row in rows} == {len(rows[0])}
    spheres = tmp_path / f"{names[0]}.csv"
    spheres.write_text("x,y,z,d\n0,0,0,1\n")
    settings = (f"geometry.spheres='{spheres}'", "geometry.spacing=0.125 mm", "bed.velocities=[1 mm/s]")
    plot = ElementTree.parse(solve("bed.yaml", *settings).folder / "curve.svg")
    assert plot.find("{*}title").text == f"Resistance of {spheres.name}"
