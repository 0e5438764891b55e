#!/usr/bin/env bash
# Build the image: Python, the libraries, the data, and one trial of the master's solution.
set -euo pipefail
umask 022
root=${AUTOGRADER_ROOT:-/autograder}
python=$root/runtime/bin/python
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export PIP_NO_CACHE_DIR=1 PIP_ROOT_USER_ACTION=ignore RATTLER_CACHE_DIR=$scratch/cache
cd "$root/source"

if ! python3 -m pip --version; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends python3-pip
fi
python3 -m pip install --quiet --target "$scratch/tools" py-rattler==0.28.0

from_conda_forge() { # FOLDER PACKAGE...
    PYTHONPATH=$scratch/tools python3 - "$@" <<'END'
import asyncio, sys
from rattler import VirtualPackage, install, solve

async def main(folder, *wanted):
    packages = await solve(["conda-forge"], wanted, virtual_packages=VirtualPackage.detect())
    await install(packages, folder, show_progress=False)

asyncio.run(main(*sys.argv[1:]))
END
}

# The instructor's Python and library versions: Unicode tables and tokenizers change with them.
from_conda_forge "$root/runtime" "python {{ python.major }}.{{ python.minor }}.*" pip
"$python" -m pip install --quiet --no-compile -c constraints.txt -r requirements.txt
"$python" -m pip install --quiet --no-compile -c constraints.txt --no-deps nbgrader # without JupyterLab
libraries=$("$python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
cp -r public/. "$libraries"
chmod -R go=rX "$libraries/tokencourse"
# Test files are left out: nothing imports them, and some do not compile, on purpose.
# So are transformers' networks, which need PyTorch and are a quarter of all the code.
unused='/tests?/|/transformers/models/(?!auto/)\w+/(modeling|modular|image_processing)_'
"$python" -W ignore -m compileall -q -j0 -x "$unused" "$libraries/.." private

# One data item comes from npm. The client is needed only now.
command -v npm || from_conda_forge "$scratch/node" nodejs
PATH=$PATH:$scratch/node/bin bash run_autograder --solution
