"""Creates accounts and matches in every state, and steers generated requests to them."""

import itertools
import json
import random
import time
from collections.abc import Callable, MutableMapping
from typing import Any

import requests

Json = dict[str, Any]

PASSWORD = "correct horse battery"
# These would end a login, change a credential, block the opponent or fill a quota, so each call gets a new account.
FOR_A_GUEST = {"logout", "erase_account", "update_account", "upgrade_account", "refresh_tokens"}
FOR_A_GUEST |= {"end_login", "block_player", "create_token", "delete_token"}
FOR_A_GUEST |= {"create_webhook", "delete_webhook", "test_webhook"}
FOR_A_MEMBER = {"change_password", "create_recovery_code", "recover_account"}


class World:
    def __init__(self, url: str, receiver: str) -> None:
        self.url, self.receiver = url, receiver
        self.session, self.dice, self.numbers = requests.Session(), random.Random(1), itertools.count()
        self.cursors: dict[str, str] = {}
        self.linh, self.minh = self.register("Nguyễn_Linh"), self.register("minh")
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

    def call(self, who: Json | None, method: str, path: str, **body: Any) -> Any:
        headers = {"Authorization": f"Bearer {who['access_token']}"} if who else {}
        answer = self.session.request(method, self.url + path, headers=headers, json=body or None, timeout=30)
        assert answer.ok, f"{method} {path}: {answer.text}"
        return answer.json() if answer.content else None

    def register(self, name: str) -> Any:
        return self.call(None, "POST", "/v1/auth/register", username=name, password=PASSWORD)

    def act(self, who: Json, match: Json, action: str, **body: Any) -> Any:
        return self.call(who, "POST", f"/v1/matches/{match['id']}/{action}", **body)

    def offer(self, **settings: Any) -> Any:
        return self.call(self.minh, "POST", "/v1/matches", **settings)

    def challenge(self, **settings: Any) -> Any:
        return self.offer(opponent=self.linh["account"]["id"], **settings)

    def start(self, **settings: Any) -> Any:
        return self.act(self.linh, self.challenge(**settings), "join")

    def prepare(self, case: Any, options: Json) -> None:
        """Puts real values into most requests, and leaves the rest as they were generated."""
        operation = case.operation.definition.raw["operationId"]
        who = self.caller(operation)
        if self.dice.random() < 0.8:
            real = self.real_values(operation, who)
            for fields in (case.path_parameters, case.query, case.headers, case.body):
                for name in sorted(real.keys() & fields.keys()) if isinstance(fields, MutableMapping) else ():
                    if self.dice.random() < 0.9:
                        fields[name] = real[name]
        if isinstance(case.query, dict) and str(case.query.get("wait")).strip("+ ").isdigit():
            case.query["wait"] = int(self.dice.random() < 0.05)
        if operation.startswith("stream"):
            options["timeout"] = 3
        options["auth"] = self.finisher(who if self.dice.random() < 0.9 else None)

    def caller(self, operation: str) -> Any:
        if operation in FOR_A_GUEST:
            return self.call(None, "POST", "/v1/auth/guest")
        if operation in FOR_A_MEMBER:
            return self.register(f"member{next(self.numbers)}")
        # An access token lasts 15 minutes.
        if time.monotonic() - self.signed_in_at > 600:
            for who in (self.linh, self.minh):
                who.update(self.call(None, "POST", "/v1/auth/refresh", refresh_token=who["refresh_token"]))
            self.signed_in_at = time.monotonic()
        return self.linh

    def real_values(self, operation: str, who: Json) -> Json:
        pick, players = self.dice.choice, ["me", "minh", self.linh["account"]["id"], "bot-easy"]
        real: Json = {name: pick(players) for name in ("player", "opponent", "around")}
        real |= {name: pick(["2020-01-01", "2999-01-01T00:00:00+07:00"]) for name in ("since", "until", "ended_since")}
        real |= {"password": PASSWORD, "current_password": PASSWORD, "refresh_token": who["refresh_token"]}
        real |= {"username": f"name{next(self.numbers)}", "cursor": self.cursors.get(operation, ""), "search": "n"}
        real |= {"id": pick(self.matches)["id"], "after": pick([0, 1, 3]), "version": pick([1, 3, 10])}
        real |= {"Idempotency-Key": pick(["reused", *(f"key{next(self.numbers)}" for _ in range(4))])}
        real |= {"leader_cards": ["7S", "AH"], "follower_cards": ["8S", "KH", "9D"], "led": "QS"}
        if self.dice.random() < 0.5:
            real["follower_cards"].pop()
        match operation:
            case "login":
                real["username"] = "blocked"
            case "recover_account":
                real |= self.call(who, "POST", "/v1/me/recovery-code", password=PASSWORD)
                real["username"] = who["account"]["username"]
            case "end_login":
                real["id"] = self.call(who, "GET", "/v1/me/logins")["items"][0]["id"]
            case "delete_token":
                real["id"] = self.call(who, "POST", "/v1/me/tokens", name="seed")["id"]
            case "delete_webhook" | "test_webhook":
                real["id"] = self.call(who, "POST", "/v1/me/webhooks", url=self.receiver)["id"]
            case "get_invite" | "join_by_invite":
                real["code"] = self.offer(private=True)["invite_code"]
            # Only matches that are over are shared with these, so that the others stay as they were seeded.
            case "join_match" | "cancel_match" | "resign" | "play_card" if self.dice.random() < 0.2:
                real["id"] = pick([match for match in self.matches if "result" in match])["id"]
            case "join_match" | "cancel_match":
                real["id"] = pick([self.offer, self.challenge])()["id"]
            case "resign" | "play_card":
                active = self.start(first_dealer=pick(["creator", "creator", "random"]))
                card = pick(active["you"]["cards"] + ["7S", "AC"])
                real |= {"id": active["id"], "card": card, "expected_version": active["version"]}
        return real

    def finisher(self, who: Json | None) -> Callable[[Any], Any]:
        """Runs after every other hook, so it sees exactly the bytes that the server will get."""

        def finish(request: Any) -> Any:
            if who:
                request.headers["Authorization"] = f"Bearer {who['access_token']}"
            if request.body and "webhooks" in request.url:
                request.body = self.pinned(request.body)
                request.headers["Content-Length"] = str(len(request.body))
            return request

        return finish

    def pinned(self, body: bytes | str) -> bytes:
        """The server must never look up or call a generated host, so a webhook's URL is our receiver's, or no URL."""
        try:
            value = json.loads(body)
        except ValueError:
            return b"{"
        url = value.get("url") if isinstance(value, dict) else None
        # Without a colon it has no scheme, and is refused.
        if isinstance(url, str) and (":" in url or self.dice.random() < 0.8):
            value["url"] = f"{self.receiver}/{url}"
        return json.dumps(value).encode()

    def learn(self, operation: str, response: Any) -> None:
        if response.status_code == 200 and b'"next_cursor":' in response.content:
            self.cursors[operation] = response.json()["next_cursor"]
        if response.status_code == 201 and operation == "create_webhook":
            assert response.json()["url"].startswith(f"{self.receiver}/")
