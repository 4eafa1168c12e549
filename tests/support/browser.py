"""Play at the page in a real browser."""

DESKTOP, PHONE = {"width": 1280, "height": 760}, {"width": 360, "height": 740}
CORNER = {"x": 8, "y": 12}  # the part of a card that shows in a fan
# Pictures are most of what a browser costs. A transparent page is laid out and hit just the same.
_UNPAINTED = "addEventListener('DOMContentLoaded', () => document.body.style.opacity = 0)"


def new_context(browser, **more):
    context = browser.new_context(reduced_motion="reduce", device_scale_factor=0.25, **more)
    context.add_init_script(_UNPAINTED)
    return context


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def next_move(page):
    """The first legal move, once there is one; None when the deal is over."""
    found = page.wait_for_function(
        """() => {
          if (document.querySelector(".panel")) return {};
          const move = document.querySelector("[data-move]");
          const { x, y } = move?.getBoundingClientRect() ?? {};
          return move && { x, y, version: document.querySelector(".felt").dataset.version };
        }""",
        polling=10,
    )
    return found.json_value()


def play(page, press, moves=None):
    """Press the first legal move so many times, or until the deal is over."""
    made = 0
    while (move := next_move(page)) and made != moves:
        press(move["x"] + CORNER["x"], move["y"] + CORNER["y"])
        page.wait_for_function(
            "was => document.querySelector('.felt').dataset.version !== was",
            arg=move["version"],
            polling=10,
        )
        made += 1
    return made


def cards_in(page, selector):
    cards = page.locator(f"{selector} [data-card]")
    return cards.evaluate_all("cards => cards.map(card => card.dataset.card)")
