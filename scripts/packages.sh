# shellcheck shell=bash disable=SC2034
# The Debian and Ubuntu packages that the scripts need. This file is sourced.

build_packages=(
  cmake g++ ninja-build pkg-config
  libboost-dev libcli11-dev libfmt-dev libpng-dev libpugixml-dev libxsimd-dev libyaml-cpp-dev
  nlohmann-json3-dev opencv-data
  libavcodec-dev libavformat-dev ocl-icd-opencl-dev opencl-clhpp-headers
)
test_packages=(
  ffmpeg libgmock-dev libgtest-dev libopencv-imgproc-dev libopencv-objdetect-dev
  pocl-opencl-icd python3 qemu-user
)

install_missing() {
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt here; assuming that these or their equivalents are installed: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) =~ ^installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}"
}
