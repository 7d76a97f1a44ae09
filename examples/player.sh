#!/bin/sh
# Waits for its turn in any of an account's matches and plays the first legal card, until it is stopped.
# In each match it sets a plan that answers the opponent's leads, so from then on it is asked only to lead.
# It needs only curl. The token is a personal one, from POST /v1/me/tokens:
#
#     PREFERENCE_URL=http://localhost:8080 PREFERENCE_TOKEN=... examples/player.sh
set -eu
url=${PREFERENCE_URL:-http://localhost:8080}
token=${PREFERENCE_TOKEN:?set it to a personal token}

# call PATH [CURL ARGUMENT...] leaves the headers and the body in $answer. If a retry may help, it pauses and fails.
call() {
    path=$1
    shift
    # The token goes through standard input, so that it does not show in the list of processes.
    answer=$(echo "Authorization: Bearer $token" |
        curl -sS --max-time 60 -H @- -D - -w '\n%{http_code}' "$@" "${url%/}$path") || answer=000
    status=${answer##*[!0-9]}
    case $status in
    200) return 0 ;;
    000) status="no answer" ;;
    409 | 429 | 5??) ;;
    *) printf '%s\n' "${answer%???}" >&2 && exit 1 ;;
    esac
    pause=$(after '[Rr]etry-[Aa]fter: ' '[!0-9]')
    echo "$status: trying again in ${pause:=1} s" >&2
    sleep "$pause"
    return 1
}

# after START END prints the part of $answer between the first START and the next END. Both are shell patterns.
# shellcheck disable=SC2295
after() {
    rest=${answer#*$1}
    [ "$rest" = "$answer" ] || printf '%s' "${rest%%$2*}"
}

while :; do
    call '/v1/me/matches?turn=mine&limit=1&wait=50' || continue
    card=$(after '"legal_cards":?"' '"')
    [ -n "$card" ] || continue
    # A match's own id comes before those of its players.
    id=$(after '"id":"' '"')
    version=$(after '"version":' '[!0-9]')

    # A plan holds from the next turn on, so this turn still needs a card.
    if [ "$(after '"follow":"' '"')" = ask ]; then
        call "/v1/matches/$id/plan" -X PUT -d '{"follow": "cheapest", "discard": "lowest"}' || continue
    fi

    # A move that got no answer may still be stored. expected_version keeps it and a retry from both counting.
    call "/v1/matches/$id/moves" -d "{\"card\": \"$card\", \"expected_version\": $version}" || continue
    echo "$id: played $card"
done
