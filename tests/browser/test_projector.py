import pytest
from playwright.sync_api import expect

from tests.browser.driving import STAGE, on_stage, wait_for

SCENARIO = {
    "surface": {"formula": "0.1x^2 + 2y^2", "window": [-6, 2, -3, 3]},
    "start": [-5, 0],
    "steps": 5000,
    "runners": [{"optimizer": "gd", "params": {"lr": 0.01}}],
}
PROJECTING = "stage.root.hasAttribute('data-projector')"


def line_width(page):
    """Of the painted path, which runs along y = 0, in pixels."""
    return on_stage(
        page,
        """((chart) => {
          const canvas = chart.area.querySelector('canvas[style*="z-index: 10"]');
          const x = Math.round(chart.panes[0].x(-3));
          const {data} = canvas.getContext('2d').getImageData(x, 0, 1, canvas.height);
          return data.filter((_, index) => index % 4 === 3).reduce((a, b) => a + b) / 255;
        })(stage.shared.landscape)""",
    )


def wait_for_layout(page):
    chart = "stage.shared.landscape"
    wait_for(page, f"{chart}.plot._fullLayout.font.size === 12.5 * stage.scale")
    wait_for(page, f"{chart}.plot._fullLayout.height === {chart}.size[1]")
    page.evaluate("new Promise(requestAnimationFrame)")


def test_a_key_fills_the_screen_and_the_clicker_plays(visit):
    page = visit(SCENARIO, reduced_motion="reduce")
    usual = line_width(page)
    page.keyboard.press("p")
    wait_for(page, f"{PROJECTING} && document.fullscreenElement")
    wait_for_layout(page)
    assert line_width(page) > 1.8 * usual
    expect(page.get_by_role("link", name="Lessons")).to_be_hidden()

    page.keyboard.press("PageUp")
    assert on_stage(page, "stage.clock.step") == 0
    page.keyboard.press("PageDown")
    wait_for(page, "stage.clock.step > 0")
    page.keyboard.press("PageDown")
    assert not on_stage(page, "stage.clock.playing")

    page.keyboard.press("b")
    expect(page.get_by_test_id("stage")).to_have_attribute("data-blank", "")
    page.keyboard.press("PageDown")  # only brings the picture back
    assert on_stage(page, "[stage.clock.playing, 'blank' in stage.root.dataset]") == [False, False]

    page.evaluate("document.exitFullscreen()")  # as the browser's own Esc does
    wait_for(page, f"!{PROJECTING} && stage.scale === 1")
    expect(page.get_by_role("link", name="Lessons")).to_be_visible()


@pytest.mark.parametrize("size", [(1024, 768), (1920, 1080), (3840, 2160)])
def test_a_link_projects_at_any_size_even_without_the_fullscreen_api(visit, server, size):
    def without_api(page):
        page.add_init_script("delete Element.prototype.requestFullscreen")

    link = server.link(SCENARIO, projector="1")
    page = visit(link, size=size, before=without_api, reduced_motion="reduce")
    wait_for_layout(page)
    stage = page.get_by_test_id("stage")
    assert stage.bounding_box() == {"x": 0, "y": 0, "width": size[0], "height": size[1]}
    assert page.evaluate(f"{STAGE}.contains(document.elementFromPoint(innerWidth - 30, 15))")
    assert on_stage(page, "stage.root.scrollHeight") == size[1]
    assert on_stage(page, "14 * stage.scale") > size[1] / 44
    width, height = on_stage(page, "stage.shared.landscape.size")
    assert width * height > 0.42 * size[0] * size[1]
    page.keyboard.press("PageUp")
    page.keyboard.press("Escape")
    wait_for(page, f"!{PROJECTING}")


def test_the_list_of_keys_is_a_dialog_and_typing_is_no_shortcut(visit):
    page = visit(SCENARIO, reduced_motion="reduce")
    page.get_by_role("textbox", name="Gradient descent learning rate, typed").press_sequentially(
        "p?"
    )
    dialog = page.get_by_role("dialog", name="Keys")
    assert not on_stage(page, PROJECTING)
    expect(dialog).to_be_hidden()
    opener = page.get_by_role("button", name="Keys", exact=True)
    opener.focus()
    page.keyboard.press("?")
    expect(dialog).to_contain_text("PageDown")
    expect(dialog.get_by_role("button", name="Close")).to_be_focused()
    page.keyboard.press("Escape")
    expect(dialog).to_be_hidden()
    expect(opener).to_be_focused()
