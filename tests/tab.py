"""A browser tab, with the few gestures that most tests need."""

import json
from collections.abc import Callable
from typing import Any

from playwright.sync_api import Browser, ConsoleMessage, Locator, expect
from rig import PASSWORD, Account

TIMEOUT_MS = 20_000
MEETING = "다음 주 화요일 세 시에 민수랑 회의"
PHONE: dict[str, Any] = {
    "viewport": {"width": 390, "height": 844},
    "is_mobile": True,
    "has_touch": True,
}

REPORT_VIOLATIONS = """
addEventListener("securitypolicyviolation", (event) =>
  console.error(`CSP violation: ${event.violatedDirective} ${event.blockedURI}`));
"""


class Tab:
    def __init__(
        self, browser: Browser, url: str, account: Account | None, **options: Any
    ) -> None:
        defaults: dict[str, Any] = {
            "viewport": {"width": 1440, "height": 900},
            "locale": "en-US",
            "timezone_id": "Asia/Seoul",
            "reduced_motion": "reduce",
        }
        self.context = browser.new_context(base_url=url, **(defaults | options))
        self.context.set_default_timeout(TIMEOUT_MS)
        self.context.add_init_script(REPORT_VIOLATIONS)
        self._faults: list[str] = []
        self._expected: list[str] = []
        self.page = self.context.new_page()
        self.page.on("console", self._note)
        self.page.on("pageerror", lambda error: self._faults.append(str(error)))
        if account:
            credentials = {"name": account.name, "password": PASSWORD}
            answer = self.context.request.post("/auth/sign-in", data=credentials)
            assert answer.ok, answer.text()

        # Playwright would find, and type into, what an open dialog has made inert.
        self._in_reach = self.page.locator("dialog[open], body:not(:has(dialog[open]))")
        self.composer = self._in_reach.locator(".composer textarea")
        self.messages = self.page.locator(".bubble")
        self.replies = self.page.locator(".reply")
        self.approvals = self.page.locator(".card.approval")
        self.receipts = self.page.locator(".card.receipt")
        self.dialog = self.page.get_by_role("dialog")
        self.alert = self.page.get_by_role("alert")
        self.title = self.page.get_by_role("heading", level=1)

    def _note(self, message: ConsoleMessage) -> None:
        if message.type == "error":
            self._faults.append(f"{message.text} ({message.location['url']})")

    def expects_failure(self, *causes: int | str) -> None:
        """Chromium logs each request that fails. These statuses or errors are provoked."""
        self._expected += [
            f"status of {it}" if isinstance(it, int) else it for it in causes
        ]

    def close(self) -> list[str]:
        """Closes it, and returns the errors that nobody expected."""
        faults = list(self._faults)
        self.context.close()
        return [it for it in faults if not any(cause in it for cause in self._expected)]

    def go(self, route: str = "") -> None:
        self.page.goto(f"/#/{route}")
        expect(self.title).to_be_visible()

    def button(self, name: str, within: Locator | None = None) -> Locator:
        return (within or self._in_reach).get_by_role("button", name=name, exact=True)

    def link(self, name: str) -> Locator:
        return self.page.get_by_role("link", name=name)

    def field(self, label: str) -> Locator:
        return self._in_reach.get_by_label(label, exact=True).and_(
            self.page.locator(".input")
        )

    def sign_in(self, name: str, password: str = PASSWORD) -> None:
        self.field("Username").fill(name)
        self.field("Password").fill(password)
        self.button("Sign in").click()

    def send(self, text: str) -> None:
        self.composer.fill(text)
        expect(self.page.locator(".composer .primary")).to_be_enabled()
        self.composer.press("Enter")

    def upload(self, button: str, name: str, content: bytes | str | list[Any]) -> None:
        text = json.dumps(content) if isinstance(content, list) else content
        data = text.encode() if isinstance(text, str) else text
        with self.page.expect_file_chooser() as chooser:
            self.button(button).click()
        chooser.value.set_files(
            {"name": name, "mimeType": "text/plain", "buffer": data}
        )

    def download(self, button: Locator) -> str:
        with self.page.expect_download() as download:
            button.click()
        return download.value.path().read_text("utf-8-sig")


OpenTab = Callable[..., Tab]
