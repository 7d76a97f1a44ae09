# shellcheck shell=bash
# Helpers that the other scripts source.

# `need build postgres jq` installs whichever of those is missing, and says so first. A name is `build` (a C compiler,
# pkg-config and OpenSSL's headers), `postgres`, or a program whose package has the same name.
need() {
    local name missing=()
    for name in "$@"; do
        case $name in
        build) need_missing cc pkg-config openssl-headers ;;
        *) need_missing "$name" ;;
        esac
    done
    ((${#missing[@]})) || return 0

    local manager packages=() named
    manager=$(package_manager) || fail "No package manager that this script knows is here. Install: ${missing[*]}"
    for name in "${missing[@]}"; do
        read -ra named <<<"$(packages_for "$manager" "$name")"
        packages+=("${named[@]}")
    done
    echo "Missing: ${missing[*]}. Installing with $manager: ${packages[*]}" >&2
    # The installer writes to standard error, so that `scripts/run openapi >file` gets only the document.
    install_packages "$manager" "${packages[@]}" >&2 || fail "That failed. Install these and try again: ${packages[*]}"
    for name in "${missing[@]}"; do
        have "$name" || fail "Still missing after the install: $name"
    done
}

# Appends each name that is not installed to the array `missing`, which is local to `need`.
need_missing() {
    local name
    for name in "$@"; do
        have "$name" || missing+=("$name")
    done
}

need_rust() {
    # rustup puts cargo on the PATH of new shells only.
    have cargo || PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
    have cargo || fail "Rust is missing: install it from https://rustup.rs"
}

fail() {
    echo "$*" >&2
    exit 1
}

have() {
    case $1 in
    cc) echo '#include <stdio.h>' | sh -c "${CC:-cc} -E -" &>/dev/null ;;
    # Homebrew's OpenSSL is found without pkg-config.
    pkg-config) [[ $OSTYPE == darwin* || -n ${OPENSSL_DIR:-} ]] || command -v pkg-config >/dev/null ;;
    openssl-headers)
        [[ -n ${OPENSSL_DIR:-} || -d /opt/homebrew/opt/openssl@3 || -d /usr/local/opt/openssl@3 ]] ||
            pkg-config --exists openssl 2>/dev/null
        ;;
    # With this variable set, the server would ignore a new install. It reports a wrong folder itself.
    postgres) [[ -n ${PREFERENCE_POSTGRES_BIN:-} ]] || postgres_folder >/dev/null ;;
    # Debian keeps servers in /usr/sbin, which is off an ordinary user's PATH.
    *) PATH=$PATH:/usr/sbin:/sbin command -v "$1" >/dev/null ;;
    esac
}

# Prints a folder with Postgres's programs, from the same places as src/local_postgres/programs.rs.
postgres_folder() {
    local bin path
    IFS=: read -ra path <<<"$PATH"
    for bin in "${path[@]}" /usr/lib/postgresql/*/bin /usr/pgsql-*/bin /usr/lib/postgresql*/bin \
        /usr/libexec/postgresql* /opt/pgsql-*/bin {/opt/homebrew,/usr/local}/opt/postgresql*/bin \
        /Applications/Postgres.app/Contents/Versions/*/bin /usr/local/pgsql*/bin; do
        [[ -x $bin/initdb && -x $bin/postgres && -x $bin/psql ]] && echo "$bin" && return 0
    done
    return 1
}

package_manager() {
    local manager
    for manager in apt-get dnf pacman apk zypper brew; do
        have "$manager" && echo "$manager" && return 0
    done
    return 1
}

packages_for() {
    case $1:$2 in
    apt-get:cc) echo gcc libc6-dev ;;
    apk:cc) echo gcc musl-dev ;;
    *:cc) echo gcc ;;
    apt-get:pkg-config | zypper:pkg-config) echo pkg-config ;;
    dnf:pkg-config) echo pkgconf-pkg-config ;;
    *:pkg-config) echo pkgconf ;;
    apt-get:openssl-headers) echo libssl-dev ;;
    dnf:openssl-headers) echo openssl-devel ;;
    zypper:openssl-headers) echo libopenssl-devel ;;
    apk:openssl-headers) echo openssl-dev openssl-libs-static ;;
    pacman:openssl-headers) echo openssl ;;
    brew:openssl-headers) echo openssl@3 ;;
    dnf:postgres | zypper:postgres) echo postgresql-server postgresql-contrib ;;
    apk:postgres) echo postgresql postgresql-contrib ;;
    brew:postgres) echo postgresql@18 ;;
    *:postgres) echo postgresql ;;
    apt-get:patroni) echo patroni python3-etcd ;;
    apt-get:etcd) echo etcd-server ;;
    apt-get:systemd-nspawn) echo systemd-container ;;
    apt-get:dpkg-shlibdeps) echo dpkg-dev ;;
    pacman:python3) echo python ;;
    *) echo "$2" ;;
    esac
}

install_packages() {
    local manager=$1
    shift
    case $manager in
    apt-get) install_with_apt "$@" ;;
    dnf) as_root dnf install -y "$@" ;;
    pacman) as_root pacman -S --needed --noconfirm "$@" ;;
    apk) as_root apk add "$@" ;;
    zypper) as_root zypper --non-interactive install "$@" ;;
    brew) brew install "$@" ;;
    esac
}

# Debian starts the servers that it installs. Only their programs are wanted, so this prevents or undoes that.
install_with_apt() {
    local install=(env DEBIAN_FRONTEND=noninteractive apt-get install -y -q --no-install-recommends
        -o DPkg::Lock::Timeout=300)
    # One unreachable source fails the update, though the others may have all that is needed.
    as_root apt-get update -q || true
    if [[ " $* " == *" postgresql "* ]]; then
        as_root "${install[@]}" postgresql-common || return
        # This setting is removed afterwards, so that a later install by hand gets its cluster as usual.
        local setting=/etc/postgresql-common/createcluster.d/preference.conf
        as_root mkdir -p "${setting%/*}" || return
        echo 'create_main_cluster = false' | as_root tee "$setting" >/dev/null || return
    fi
    local status=0
    as_root "${install[@]}" "$@" || status=$?
    [[ -z ${setting:-} ]] || as_root rm -f "$setting"
    local package
    for package in "$@"; do
        if [[ " nginx etcd-server patroni pgbouncer " == *" $package "* && -d /run/systemd/system ]]; then
            as_root systemctl disable --now "${package%-server}" || true
        fi
    done
    return "$status"
}

as_root() {
    if ((EUID == 0)); then
        "$@"
    elif have sudo; then
        sudo "$@"
    else
        fail "Installing takes root, and sudo is missing. Install the packages above as root, and try again."
    fi
}
