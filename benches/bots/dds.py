"""Values every lead of some deals with the DDS bridge solver.

Each line of input is one deal: the leader's cards, a comma and the follower's cards. Each
line of output has the CPU seconds that DDS took, and then the leader's tricks for each card
in the order given.
"""

import sys
import time

from endplay.dds.solve import solve_board
from endplay.types import Card, Deal, Denom, Player

# South and West hold only cards below the seven, so they never take a trick.
SOUTH = "432.432.32.32"
WEST = "65.65.654.654"


def pbn(cards: list[str]) -> str:
    suits = ("".join(card[0] for card in cards if card[1] == suit) for suit in "SHDC")
    return ".".join(suits)


def solve(leader: list[str], follower: list[str]) -> tuple[float, list[int]]:
    deal = Deal(f"N:{pbn(leader)} {pbn(follower)} {SOUTH} {WEST}")
    deal.first, deal.trump = Player.north, Denom.nt
    start = time.process_time()
    solved = solve_board(deal)
    seconds = time.process_time() - start
    tricks = {str(card): count for card, count in solved}
    return seconds, [tricks[str(Card(card[::-1]))] for card in leader]


def main() -> None:
    # All input is read before any output is written, so that two full pipes cannot deadlock.
    for line in sys.stdin.readlines():
        leader, follower = line.split(",")
        seconds, tricks = solve(leader.split(), follower.split())
        print(seconds, *tricks)


if __name__ == "__main__":
    main()
