# shellcheck shell=bash
# Helpers that install the pinned tools of the tests and linters if they are missing or stale, and say so first.
# Source this after install.sh, at the root of the checkout.

# Makes target/venv from tests/requirements.txt.
need_venv() {
    local venv=target/venv wanted
    need python3
    # A venv breaks if it is moved or if its Python changes, so the stamp includes both.
    wanted="$PWD $(python3 --version) $(cksum <tests/requirements.txt)"
    [[ -x $venv/bin/python ]] && is_installed "$venv" "$wanted" && return 0

    python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' || fail "The tests need Python 3.11 or later."
    if ! python3 -c 'import ensurepip' 2>/dev/null && have apt-get; then
        echo "Missing: Python's venv. Installing with apt-get: python3-venv" >&2
        install_packages apt-get python3-venv >&2 || fail "That failed. Install python3-venv and try again."
    fi
    echo "Installing tests/requirements.txt into $venv" >&2
    python3 -m venv --clear "$venv" >&2 || fail "Could not make $venv"
    "$venv/bin/python" -m pip install --quiet --no-compile --requirement tests/requirements.txt >&2 ||
        fail "Could not install tests/requirements.txt"
    echo "$wanted" >"$venv/.installed"
}

# Runs `npm ci` in the folder $1.
need_node_modules() {
    local folder=$1 wanted
    need npm
    wanted="$(node --version) $(cat "$folder/package.json" "$folder/package-lock.json" | cksum)"
    is_installed "$folder/node_modules" "$wanted" && return 0

    echo "Installing $folder/package-lock.json into $folder/node_modules" >&2
    (cd "$folder" && npm ci --ignore-scripts --no-audit --no-fund) >&2 || fail "Could not install $folder/package-lock.json"
    echo "$wanted" >"$folder/node_modules/.installed"
}

# `need_conda target/postgres-18 postgresql=18` puts programs from conda-forge in target/postgres-18/bin.
need_conda() {
    local folder=$1 wanted
    shift
    # A conda environment breaks if it is moved, so the stamp has its absolute path.
    [[ $folder == /* ]] || folder=$PWD/$folder
    wanted="$folder $*"
    is_installed "$folder" "$wanted" && return 0

    have micromamba || fail "micromamba is missing. It is needed to install: $*"
    echo "Installing $* from conda-forge into $folder" >&2
    micromamba create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "$@" >&2 ||
        fail "Could not install $*"
    echo "$wanted" >"$folder/.installed"
}

# Puts each NAME=VERSION in target/cargo-tools/bin. It is downloaded if micromamba is installed, and otherwise compiled.
need_cargo_tools() {
    local folder=$PWD/target/cargo-tools wanted
    wanted="$folder $*"
    is_installed "$folder" "$wanted" && return 0

    # micromamba refuses a folder that Cargo made.
    rm -rf "$folder"
    if have micromamba; then
        need_conda "$folder" "$@"
    else
        echo "Compiling $* into $folder, which takes some minutes" >&2
        cargo install --locked --root "$folder" "${@/=/@}" >&2 || fail "Could not install $*"
        echo "$wanted" >"$folder/.installed"
    fi
}

# `is_installed FOLDER STAMP` compares the folder's stamp file. An install writes that last, so one that was
# interrupted is repeated.
is_installed() {
    [[ -f $1/.installed && $(<"$1/.installed") == "$2" ]]
}
