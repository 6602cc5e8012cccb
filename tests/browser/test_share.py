"""The Share menu, and the exported player."""

import io
import json
import re
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import numpy as np
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

import ravine
from ravine import links
from ravine.export import Job
from ravine.scene import resolve
from ravine.wording import Words
from tests.browser.driving import drawn, on_stage, pixel, scenario_in_url, wait_drawn, wait_for
from tests.browser.test_zooming import zoom

LABEL = '<img src=x>动量</script>"'
SCENE = {
    "surface": {"formula": "x^2 + y^2", "window": [-5, 5, -5, 5]},
    "start": [-4, 2],
    "steps": 10,
    "runners": [{"optimizer": "gd", "params": {"lr": 0.25}, "label": LABEL}],
}


def with_points(count):
    points = np.random.default_rng(0).random((count, 2)).tolist()
    surface = {"id": "linear_fit", "data": {"points": points}}
    return {"surface": surface, "steps": 5, "runners": [{"optimizer": "gd"}]}


def press(page, name):
    page.get_by_role("button", name=name).click()


def downloaded(page, name):
    with page.expect_download() as download:
        press(page, name)
    return Path(download.value.path()).read_bytes()


def load(page, content, name="scene.json"):
    file = {"name": name, "mimeType": "application/json", "buffer": content}
    page.locator(".st-key-share input[type=file]").set_input_files(file)


def test_the_link_is_copied_and_scanned(visit, server):
    def as_under_plain_http(page):
        page.add_init_script("delete Navigator.prototype.clipboard")

    page = visit(server.link(SCENE, "escape", lang="zh"), before=as_under_plain_http)
    press(page, "分享")
    expect(page.get_by_text("只能在本机打开")).to_be_visible()
    expect(page.get_by_role("button", name="复制链接")).to_be_visible()
    page.keyboard.press("Tab")  # into the menu, onto the link
    page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="复制链接")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="已复制")).to_be_visible()
    other = page.context.new_page()
    other.set_content("<input autofocus>")
    other.locator("input").press("ControlOrMeta+v")
    link = other.locator("input").input_value()
    query = parse_qs(urlsplit(link).query)
    assert link.startswith(server.url + "escape?")
    assert (query["lang"], links.decode(query["s"][0])) == (["zh"], resolve(SCENE))

    press(page, "二维码")
    code = page.get_by_role("img", name="链接的二维码")
    expect(code).to_be_in_viewport(ratio=1)
    shot = Image.open(io.BytesIO(code.screenshot(animations="disabled")))
    assert shot.width > 500
    assert zxingcpp.read_barcode(shot).text == link


def test_files_carry_what_links_and_codes_cannot(visit):
    page = visit(with_points(40))
    press(page, "Share")
    press(page, "QR code")
    expect(page.get_by_text("may not scan from a seat")).to_be_visible()
    page.keyboard.press("Escape")

    for count, said in ((150, "a QR code holds 2,953"), (3000, "too large for a link")):
        if count == 150:
            press(page, "Share")
        load(page, json.dumps(with_points(count)).encode())
        wait_for(page, f"stage.frame.fit.points.caption.includes('{count:,}')")
        expect(page.locator(".st-key-share")).to_be_hidden()
        press(page, "Share")
        expect(page.locator(".st-key-share").get_by_text(said)).to_be_visible()
    assert json.loads(downloaded(page, "Save")) == resolve(with_points(3000)).to_dict()


def test_a_bad_file_is_named_and_exports_show_the_scene(visit):
    page = visit(SCENE)
    press(page, "Share")
    load(page, json.dumps(SCENE | {"steps": -1}).encode(), "*bad*.json")
    expect(page.get_by_text("*bad*.json was not opened")).to_contain_text("steps: -1 is too small")
    assert scenario_in_url(page) == resolve(SCENE)
    for _ in range(2):
        assert downloaded(page, "CSV table").splitlines()[2].endswith(b",1,-2.0,1.0,5.0")
    assert Image.open(io.BytesIO(downloaded(page, "PNG picture"))).size == (2560, 1440)


def test_a_picture_shows_the_map_as_it_is_zoomed(visit):
    def picture_from_the_menu(is_zoomed):
        press(page, "Share")
        page.wait_for_selector(".st-key-export-zoom", state="attached")
        expect(page.get_by_text("keep the zoom")).to_have_count(int(is_zoomed))
        content = downloaded(page, "PNG picture")
        page.keyboard.press("Escape")
        expect(page.locator(".st-key-share")).to_have_count(0)
        return content

    def expected(window):
        return Job(ravine.run(SCENE), Words(), zoom=window).render("png")[0]

    page = visit(SCENE, reduced_motion="reduce")
    page.mouse.move(*pixel(page, -3, 3))
    page.mouse.down()
    page.mouse.move(*pixel(page, 1, -1), steps=5)
    page.mouse.up()
    wait_for(page, "stage.frame.landscape.window[1] < 2")
    window = on_stage(page, "stage.frame.landscape.window")
    assert picture_from_the_menu(is_zoomed=True) == expected(window)
    press(page, "Reset zoom")
    wait_for(page, "stage.frame.landscape.window[1] === 5")
    assert picture_from_the_menu(is_zoomed=False) == expected(None)


def test_the_toolbar_is_one_row(visit):
    page = visit({"surface": {"id": "logistic_fit"}, "steps": 5, "runners": [{"optimizer": "gd"}]})
    expect(page.get_by_role("button", name="Share")).to_be_in_viewport(ratio=1)
    assert page.locator(".st-key-toolbar").bounding_box()["height"] < 60


def test_the_exported_page_plays_with_no_network(visit, tmp_path):
    result, asked = ravine.run(SCENE), []
    result.export(file := tmp_path / "race.html", "zh", "dark")

    def watch(page):
        page.on("request", lambda sent: asked.append(sent.url.partition(":")[0]))
        page.on("console", lambda said: said.type == "error" and asked.append(said.text))

    page = visit(file.as_uri(), offline=True, before=watch)
    stage = page.get_by_test_id("stage")
    expect(stage).to_have_attribute("data-step", "10")  # it played by itself
    expect(stage).to_have_attribute("data-theme", "dark")
    page.get_by_role("slider").fill("3")
    expect(stage).to_have_attribute("data-step", "3")
    assert on_stage(page, "[...stage.frame.runs[0].x]") == [-4 / 2**k for k in range(11)]
    expect(page.get_by_role("rowheader")).to_have_text(LABEL)
    assert page.locator("img").count() == 0
    assert page.locator(".rv-controls > *").count() == 0
    assert set(asked) <= {"file", "data", "blob"}
    assert drawn(page) == 1
    cut = "(all) => all.filter((cell) => cell.scrollWidth > cell.clientWidth).length"
    assert page.locator(".rv-final_loss, .rv-evaluations").evaluate_all(cut) == 0
    zoom(page, ".rv-curves", [0, 5], [-0.75, -0.25])
    expect(page.locator(".rv-curves .ytick").first).to_have_text(re.compile("^10.?−0.7"))


def test_a_notebook_plays_a_data_surface(visit, tmp_path):
    (file := tmp_path / "cell.html").write_text(ravine.run(with_points(40))._repr_html_(), "utf-8")
    page = visit(file.as_uri(), stage=False, offline=True)
    frame = page.frames[1]
    wait_drawn(frame)
    expect(frame.get_by_text("40 points")).to_be_visible()
    expect(frame.get_by_test_id("stage")).to_have_attribute("data-step", "5")
