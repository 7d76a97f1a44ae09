"""Creates accounts, matches and leagues in every state."""

import itertools
import re
import time
from collections.abc import Callable
from typing import Any

import requests

Json = dict[str, Any]

PASSWORD = "correct horse battery"


class World:
    def __init__(self, url: str, key: str, receiver: str, promote: Callable[[str], object]) -> None:
        self.url, self.service, self.receiver = url, {"access_token": key}, receiver
        self.session, self.numbers = requests.Session(), itertools.count()
        self.linh, self.minh, self.thanh = map(self.register, ("Nguyễn_Linh", "minh", "thanh"))
        promote("thanh")
        self.signed_in_at = time.monotonic()

        linh, minh = self.linh, self.minh
        for _ in range(3):
            self.call(linh, "POST", "/v1/me/tokens", name="seed")
            self.call(linh, "POST", "/v1/me/webhooks", url=receiver)
        self.call(linh, "PUT", f"/v1/me/blocks/{self.register('blocked')['account']['id']}")
        played = self.call(linh, "POST", "/v1/matches", opponent="bot-easy", hands=1)
        while played["status"] == "active":
            played = self.act(linh, played, "moves", card=played["you"]["legal_cards"][0])
        self.matches = [
            played,
            *(self.act(minh, self.start(rated=True), "resign") for _ in range(3)),
            self.start(),
            self.start(private=True),
            self.offer(),
            self.offer(private=True),
            self.call(linh, "POST", "/v1/matches"),
            self.call(minh, "POST", "/v1/matches", opponent="bot-easy"),
            self.act(minh, self.offer(), "cancel"),
            self.act(linh, self.challenge(), "cancel"),
            # These two end by running out of time.
            self.start(turn_seconds=5),
            self.offer(expires_in=5),
        ]
        self.leagues = [self.league(status) for status in ("open", "running", "finished")]
        self.call(linh, "PUT", "/v1/me/friends/minh")
        self.report()

    def keep_signed_in(self) -> None:
        # An access token lasts 15 minutes.
        if time.monotonic() - self.signed_in_at > 600:
            for who in (self.linh, self.minh, self.thanh):
                who.update(self.call(None, "POST", "/v1/auth/refresh", refresh_token=who["refresh_token"]))
            self.signed_in_at = time.monotonic()

    def call(self, who: Json | None, method: str, path: str, **body: Any) -> Any:
        headers = {"Authorization": f"Bearer {who['access_token']}"} if who else {}
        answer = self.session.request(method, self.url + path, headers=headers, json=body or None, timeout=30)
        assert answer.ok, f"{method} {path}: {answer.text}"
        return answer.json() if answer.content else None

    def register(self, name: str) -> Any:
        return self.call(None, "POST", "/v1/auth/register", username=name, password=PASSWORD)

    def guest(self) -> Any:
        return self.call(None, "POST", "/v1/auth/guest")

    def act(self, who: Json, match: Json, action: str, **body: Any) -> Any:
        return self.call(who, "POST", f"/v1/matches/{match['id']}/{action}", **body)

    def offer(self, **settings: Any) -> Any:
        return self.call(self.minh, "POST", "/v1/matches", **settings)

    def challenge(self, **settings: Any) -> Any:
        return self.offer(opponent=self.linh["account"]["id"], **settings)

    def start(self, **settings: Any) -> Any:
        return self.act(self.linh, self.challenge(**settings), "join")

    def message(self) -> Any:
        return self.act(self.minh, self.start(), "messages", text="Chúc may mắn!")

    def report(self) -> Any:
        message = self.message()
        return self.call(self.linh, "POST", "/v1/reports", player="minh", reason="message", message_id=message["id"])

    def league(self, status: str) -> Any:
        """A league of three, which Linh organises and plays in."""
        league = self.call(self.linh, "POST", "/v1/leagues", name="The club", unlisted=False)
        path, players = f"/v1/leagues/{league['id']}", [self.linh, self.minh, self.guest()]
        for player in players:
            self.call(player, "POST", f"{path}/join")
        if status != "open":
            self.call(self.linh, "POST", f"{path}/start")
        for player in players[1:] if status == "finished" else ():
            self.call(player, "POST", f"{path}/leave")
        return league

    def subscription(self) -> Json:
        """Web Push to our receiver. Nothing is decrypted, so any valid key will do."""
        key = self.call(None, "GET", "/v1/server")["web_push_key"]
        return {"provider": "webpush", "token": self.receiver, "p256dh": key, "auth": "A" * 22}

    def code(self, who: Json, kind: str) -> str:
        """Waits for a mail of this kind, and reads its code."""
        self.call(None, "POST", "/v1/sandbox/clock", seconds=0)
        mails = self.call(who, "GET", "/v1/sandbox/notices?player=me")["items"]
        codes: list[str] = re.findall(r"\d{8}", next(mail for mail in mails if mail["type"] == kind)["body"])
        return codes[0]

    def ask_to_verify(self, who: Json) -> Json:
        address = f"player{next(self.numbers)}@example.com"
        self.call(who, "PUT", "/v1/me/email", address=address, password=PASSWORD)
        return {"address": address, "code": self.code(who, "email.verify")}

    def verified_address(self, who: Json) -> Any:
        return self.call(who, "POST", "/v1/me/email/verify", code=self.ask_to_verify(who)["code"])["address"]
