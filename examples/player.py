#!/usr/bin/env python3
"""Waits for its turn in any of an account's matches and plays, until it is stopped.

In each match it sets a plan that answers the opponent's leads, so from then on it is asked only to lead.
It needs only the standard library. The token is a personal one, from POST /v1/me/tokens:

    PREFERENCE_URL=http://localhost:8080 PREFERENCE_TOKEN=... examples/player.py
"""

import json
import os
import sys
import time
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

URL = os.environ.get("PREFERENCE_URL", "http://localhost:8080").rstrip("/")
TOKEN = os.environ.get("PREFERENCE_TOKEN") or sys.exit("Set PREFERENCE_TOKEN to a personal token.")
PLAN = {"follow": "cheapest", "discard": "lowest"}


def rank(card: str) -> int:
    return "789TJQKA".index(card[0])


def choose(legal: list[str], led: str | None) -> str:
    """Leads the highest card. Replies with the lowest card that wins, or else the lowest."""
    if led is None:
        return max(legal, key=rank)
    winners = [card for card in legal if card[1] == led[1] and rank(card) > rank(led)]
    return min(winners or legal, key=rank)


def call(method: str, path: str, body: dict[str, Any] | None = None) -> dict[str, Any] | None:
    """Sends a request, and returns the answer. If a retry may help, pauses and returns None."""
    data = None if body is None else json.dumps(body).encode()
    headers = {"Authorization": f"Bearer {TOKEN}", "Content-Type": "application/json"}
    request = Request(URL + path, data, headers, method=method)
    try:
        with urlopen(request, timeout=60) as response:
            answer: dict[str, Any] = json.load(response)
            return answer
    except HTTPError as error:
        if error.code < 500 and error.code not in (409, 429):
            sys.exit(error.read().decode())
        trouble, pause = str(error.code), int(error.headers.get("Retry-After", 1))
    except (OSError, HTTPException):
        trouble, pause = "no answer", 1
    print(f"{trouble}: trying again in {pause} s", file=sys.stderr)
    time.sleep(pause)
    return None


def main() -> None:
    while True:
        inbox = call("GET", "/v1/me/matches?turn=mine&wait=50")
        for match in inbox["items"] if inbox else []:
            path = f"/v1/matches/{match['id']}"
            # A plan holds from the next turn on, so this turn still needs a card.
            if match["you"]["plan"]["follow"] == "ask" and not call("PUT", f"{path}/plan", PLAN):
                continue
            card = choose(match["you"]["legal_cards"], match["hand"].get("led"))
            # A move that got no answer may still be stored. expected_version keeps it and a retry from both counting.
            if call("POST", f"{path}/moves", {"card": card, "expected_version": match["version"]}):
                print(f"{match['id']}: played {card}", flush=True)


if __name__ == "__main__":
    main()
