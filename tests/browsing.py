"""Browser tests own the clock and the network, so that they give the same result however slow the machine."""

READING_MS = 1000  # the longest that a screen ignores keys after showing something


def at_rest(page, path):
    """Open a page whose timers run only when the test moves its clock."""
    page.clock.install(time="2030-01-01T08:00:00")
    page.clock.pause_at("2030-01-01T09:00:00")
    page.goto(path)
    return page


def press(page, *keys):
    """As someone who has read what is on the screen."""
    page.clock.run_for(READING_MS)
    for key in keys:
        page.keyboard.press(key)


class Held:
    """Keeps the requests to an address from the server until they are released."""

    def __init__(self, page, pattern):
        self.page, self.routes, self.open = page, [], False
        page.route(pattern, lambda route: route.continue_() if self.open else self.routes.append(route))

    def wait(self):
        while not self.routes:
            self.page.wait_for_timeout(10)  # only so that Playwright delivers its events

    def release(self):
        self.wait()
        self.open = True
        for route in self.routes:
            route.continue_()


def cut(page, pattern):
    """Returns the function that mends the line."""
    broken = [True]
    page.route(pattern, lambda route: route.abort() if broken else route.continue_())
    return broken.clear
