"""Steers generated requests to the accounts, matches and leagues that exist."""

import json
import random
import re
from collections.abc import Callable, MutableMapping
from datetime import UTC, datetime, timedelta
from typing import Any

from world import PASSWORD, Json, World

# These would end a login, change a credential, shut out the opponent or fill a quota, so each call gets a new account.
FOR_A_GUEST = {"logout", "erase_account", "update_account", "upgrade_account", "refresh_tokens"}
FOR_A_GUEST |= {"end_login", "block_player", "create_token", "delete_token", "change_settings"}
FOR_A_GUEST |= {"create_webhook", "delete_webhook", "test_webhook", "put_device", "get_device", "renew_device"}
FOR_A_MEMBER = {"change_password", "create_recovery_code", "recover_account", "put_vacation", "become_bot"}
FOR_A_MEMBER |= {"put_email", "verify_email", "get_email", "delete_email", "sign_in_with_email"}
# More would expire every token, or take minutes. A number above the document's maximum is sent, to be refused.
AFFORDABLE = {("ClockStep", "seconds"): 1, ("Seeding", "players"): 3, ("Seeding", "matches"): 3}


def is_number_within(value: Any, above: int, most: int) -> bool:
    """The server also reads a number that is given as text."""
    try:
        return above < float(value) <= most
    except (TypeError, ValueError, OverflowError):
        return False


class Steering:
    def __init__(self, world: World) -> None:
        self.world, self.dice = world, random.Random(1)
        self.cursors: dict[str, str] = {}

    def prepare(self, case: Any, options: Json) -> None:
        """Puts real values into most requests, and leaves the rest as they were generated."""
        operation = case.operation.definition.raw["operationId"]
        path = case.operation.path
        who = self.caller(operation, path)
        if self.dice.random() < 0.8:
            real = self.real_values(operation, who)
            if "/moderation/" in path:
                real |= self.for_a_moderator(operation)
            elif "/leagues" in path:
                real |= self.for_a_league(operation)
            for fields in (case.path_parameters, case.query, case.headers, case.body):
                for name in sorted(real.keys() & fields.keys()) if isinstance(fields, MutableMapping) else ():
                    if self.dice.random() < 0.9:
                        fields[name] = real[name]
            # No generated body comes near a valid subscription.
            if operation == "put_device" and self.dice.random() < 0.3:
                case.body = self.world.subscription()
            if operation == "renew_device" and self.dice.random() < 0.3:
                case.body = {"renewal_token": real["renewal_token"], "device": self.world.subscription()}
        # Schemathesis also tries the names and ids that it has seen in answers.
        if operation in ("ban_player", "rename_player"):
            case.path_parameters["player"] = self.world.guest()["account"]["id"]
        if "/sandbox/" in path and isinstance(case.body, dict):
            schemas = case.operation.schema.raw_schema["components"]["schemas"]
            for (schema, name), cheap in AFFORDABLE.items():
                most = schemas[schema]["properties"][name]["maximum"]
                if is_number_within(case.body.get(name), cheap, most):
                    case.body[name] = cheap
        if isinstance(case.query, dict) and str(case.query.get("wait")).strip("+ ").isdigit():
            case.query["wait"] = int(self.dice.random() < 0.05)
        if operation.startswith("stream"):
            options["timeout"] = 3
        options["auth"] = self.finisher(who if self.dice.random() < 0.9 else None)

    def caller(self, operation: str, path: str) -> Any:
        world = self.world
        world.keep_signed_in()
        if operation in FOR_A_GUEST:
            return world.guest()
        if operation in FOR_A_MEMBER:
            return world.register(f"member{next(world.numbers)}")
        if operation == "issue_recovery_code":
            return world.service
        return world.thanh if "/moderation/" in path and self.dice.random() < 0.9 else world.linh

    def real_values(self, operation: str, who: Json) -> Json:
        world, pick = self.world, self.dice.choice
        players = ["me", "minh", world.linh["account"]["id"], "bot-easy"]
        real: Json = {name: pick(players) for name in ("player", "opponent", "around")}
        real |= {name: pick(["2020-01-01", "2999-01-01T00:00:00+07:00"]) for name in ("since", "until", "ended_since")}
        real |= {"password": PASSWORD, "current_password": PASSWORD, "refresh_token": who.get("refresh_token")}
        real |= {"username": f"name{next(world.numbers)}", "cursor": self.cursors.get(operation, ""), "search": "n"}
        real |= {"id": pick(world.matches)["id"], "after": pick([0, 1, 3]), "version": pick([1, 3, 10])}
        real |= {"Idempotency-Key": pick(["reused", *(f"key{next(world.numbers)}" for _ in range(4))])}
        real |= {"leader_cards": ["7S", "AH"], "follower_cards": ["8S", "KH", "9D"], "led": "QS"}
        if self.dice.random() < 0.5:
            real["follower_cards"].pop()
        match operation:
            case "login":
                real["username"] = "blocked"
            case "recover_account":
                real |= world.call(who, "POST", "/v1/me/recovery-code", password=PASSWORD)
                real["username"] = who["account"]["username"]
            case "end_login":
                real["id"] = world.call(who, "GET", "/v1/me/logins")["items"][0]["id"]
            case "delete_token":
                real["id"] = world.call(who, "POST", "/v1/me/tokens", name="seed")["id"]
            case "delete_webhook" | "test_webhook":
                real["id"] = world.call(who, "POST", "/v1/me/webhooks", url=world.receiver)["id"]
            case "get_device":
                world.call(who, "PUT", "/v1/me/device", **world.subscription())
            case "renew_device":
                world.call(who, "PUT", "/v1/me/device", **world.subscription())
                real["renewal_token"] = world.call(who, "GET", "/v1/me/device")["renewal_token"]
            case "put_email" | "request_email_sign_in":
                real["address"] = f"player{next(world.numbers)}@example.com"
            case "verify_email":
                real |= world.ask_to_verify(who)
            case "get_email" | "delete_email":
                world.verified_address(who)
            case "sign_in_with_email":
                real["address"] = world.verified_address(who)
                world.call(None, "POST", "/v1/auth/email", address=real["address"])
                real["code"] = world.code(who, "email.sign_in")
            case "put_vacation":
                real["until"] = (datetime.now(UTC) + timedelta(days=3)).isoformat()
            case "put_plan":
                active = world.start()
                real |= {"id": active["id"], "hand_number": 1, "leads": active["you"]["cards"][:2]}
            case "get_invite" | "join_by_invite":
                real["code"] = world.offer(private=True)["invite_code"]
            # Only matches that are over are shared with these, so that the others stay as they were seeded.
            case "join_match" | "cancel_match" | "resign" | "play_card" if self.dice.random() < 0.2:
                real["id"] = pick([match for match in world.matches if "result" in match])["id"]
            case "join_match" | "cancel_match":
                real["id"] = pick([world.offer, world.challenge])()["id"]
            case "resign" | "play_card":
                active = world.start(first_dealer=pick(["creator", "creator", "random"]))
                card = pick(active["you"]["cards"] + ["7S", "AC"])
                real |= {"id": active["id"], "card": card, "expected_version": active["version"]}
        return real

    def for_a_league(self, operation: str) -> Json:
        """An operation that changes a league gets a new one, which is mostly in the state that it needs."""
        status = self.dice.choice(["open", "running", "finished"])
        if operation.startswith(("get_", "list_", "create_")):
            return {"id": self.dice.choice(self.world.leagues)["id"]}
        if self.dice.random() < 0.7:
            status = "finished" if operation == "open_next_season" else "open"
        return {"id": self.world.league(status)["id"], "player": "minh"}

    def for_a_moderator(self, operation: str) -> Json:
        """Sanctions go to a new guest, so that the others can play on."""
        world = self.world
        match operation:
            case "unban_player" | "issue_recovery_code":
                return {"player": world.guest()["account"]["id"]}
            case "resolve_report":
                return {"id": world.report()["id"]}
            case "delete_message":
                return {"id": world.message()["id"]}
            case "rename_league":
                return {"id": self.dice.choice(world.leagues)["id"]}
        return {}

    def finisher(self, who: Json | None) -> Callable[[Any], Any]:
        """Runs after every other hook, so it sees exactly the bytes that the server will get."""

        def finish(request: Any) -> Any:
            if who:
                request.headers["Authorization"] = f"Bearer {who['access_token']}"
            if request.body and re.search("webhooks|device", request.url):
                request.body = self.pinned(request.body)
                request.headers["Content-Length"] = str(len(request.body))
            return request

        return finish

    def pinned(self, body: bytes | str) -> bytes:
        """The server must never look up or call a generated host, so a URL is our receiver's, or no URL."""
        try:
            return json.dumps(json.loads(body, object_hook=self.pin)).encode()
        except ValueError:
            return b"{"

    def pin(self, fields: Json) -> Json:
        for name in sorted(fields.keys() & {"url", "token"}):
            # Without a colon it has no scheme, and is refused.
            if isinstance(url := fields[name], str) and (":" in url or self.dice.random() < 0.8):
                fields[name] = f"{self.world.receiver}/{url}"
        return fields

    def learn(self, operation: str, response: Any) -> None:
        if response.status_code == 200 and b'"next_cursor":' in response.content:
            self.cursors[operation] = response.json()["next_cursor"]
        if response.status_code == 201 and operation == "create_webhook":
            assert response.json()["url"].startswith(f"{self.world.receiver}/")
