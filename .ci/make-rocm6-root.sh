#!/usr/bin/env bash
# Puts HIP 6.4, its clang, rocPRIM and rocBLAS's headers in one folder, laid out as ROCm is. Nothing is installed on the system.
# Usage: .ci/make-rocm6-root.sh FOLDER
set -euo pipefail
root=$1

micromamba create --yes --quiet --prefix "$root" --channel conda-forge hip-runtime-amd=6.3.3 rocm-device-libs=6.4.3 \
  {clangxx,clang-tools,lld,llvm-tools}=19 llvm-openmp

apt=$root/apt
mkdir -p "$apt/lists/partial"
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror sid main" >"$apt/sources.list"
options=(-o "Dir::Etc::SourceList=$apt/sources.list" -o Dir::Etc::SourceParts=- -o "Dir::State::Lists=$apt/lists"
         -o "Dir::Cache=$apt" -o APT::Sandbox::User=root)
apt-get "${options[@]}" update -qq
(cd "$apt" && apt-get "${options[@]}" download libamdhip64-dev librocprim-dev librocblas-dev)
for package in "$apt"/*.deb; do dpkg -x "$package" "$apt/files"; done
cp -r "$apt"/files/usr/include/{hip,rocprim,rocblas} "$root/include"
cp -r "$apt/files/usr/share/hip" "$root/share"
