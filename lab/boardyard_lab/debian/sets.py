# SPDX-License-Identifier: Apache-2.0
"""The tool sets that Boardyard uses."""

from boardyard_lab.debian.tools import ToolSet

_SUN_RPC = ("libnsl-dev", "libtirpc-dev", "rpcsvc-proto", "libc-dev-bin")
_BINUTILS = ("ar", "as", "gcc-ar", "ld", "nm", "objcopy", "objdump", "readelf", "size", "strip")
_OWN_BINUTILS = {"PATH": "$root/usr/bin:$PATH"}


def _programs(folder: str, *names: str, options: str = "") -> dict[str, str]:
    return {name: f'"$root/{folder}/{name}" {options}'.strip() for name in names}


SERVERS = ToolSet(
    name="servers",
    packages=("redis-server", "influxdb"),
    programs=_programs("usr/bin", "redis-server", "redis-cli", "influxd"),
)

EMULATOR = ToolSet(
    name="emulator",
    packages=("qemu-system-arm", "u-boot-qemu"),
    programs=_programs("usr/bin", "qemu-system-aarch64"),
    # These serve QEMU's display, sound and smart-card modules.
    without=("libasound2", "libcacard0", "libgstreamer*", "libspice-server1"),
)

USER_EMULATOR = ToolSet(
    name="user-emulator",
    packages=("qemu-user",),
    programs=_programs("usr/bin", "qemu-aarch64"),
)

COMPILERS = ToolSet(
    name="compilers",
    packages=("gcc", "libc6-dev", "gcc-aarch64-linux-gnu", "libc6-dev-arm64-cross", "e2fsprogs"),
    programs={
        **_programs("usr/bin", "gcc", "aarch64-linux-gnu-gcc", options='--sysroot="$root"'),
        **_programs("usr/bin", *(f"aarch64-linux-gnu-{name}" for name in _BINUTILS)),
        **_programs("sbin", "mke2fs", "debugfs", "e2fsck"),
    },
    environment={**_OWN_BINUTILS, "MKE2FS_CONFIG": "$root/etc/mke2fs.conf"},
    without=("lib*san[0-9]*", *_SUN_RPC),
)

# For the hetero board: both its cores, and its Linux's programs.
ARMV7 = ToolSet(
    name="armv7",
    packages=("gcc-arm-linux-gnueabihf", "libc6-dev-armhf-cross"),
    programs={
        **_programs("usr/bin", "arm-linux-gnueabihf-gcc", options='--sysroot="$root"'),
        **_programs("usr/bin", *(f"arm-linux-gnueabihf-{name}" for name in _BINUTILS)),
    },
    environment=_OWN_BINUTILS,
    without=("lib*san[0-9]*", *_SUN_RPC),
)

# For the benchmark beside std::sort.
CPLUSPLUS = ToolSet(
    name="cplusplus",
    packages=("g++", "libc6-dev"),
    programs=_programs("usr/bin", "gcc", "g++", options='--sysroot="$root"'),
    environment=_OWN_BINUTILS,
    without=("lib*san[0-9]*", *_SUN_RPC),
)

UNPACKERS = ToolSet(
    name="unpackers",
    packages=("patch", "xz-utils", "bzip2"),
    programs={**_programs("usr/bin", "patch", "xz"), **_programs("bin", "bzip2")},
)

# What Linux and TF-A need beside the compilers.
BUILD_TOOLS = ToolSet(
    name="build-tools",
    packages=("make", "bc", "bison", "flex", "kmod", "device-tree-compiler"),
    programs={
        # It needs no library, and its recipes run this machine's programs, which have their own.
        "make": 'env -u LD_LIBRARY_PATH "$root/usr/bin/make"',
        **_programs("usr/bin", "bc", "bison", "flex", "dtc", "fdtget", "fdtoverlay", "fdtput"),
        **_programs("sbin", "depmod"),
    },
    environment={"M4": "$root/usr/bin/m4", "BISON_PKGDATADIR": "$root/usr/share/bison"},
)

# Meson runs in Debian's Python, since it needs distutils, which later ones lack.
QEMU_TOOLS = ToolSet(
    name="qemu-tools",
    packages=(
        *("gcc", "libc6-dev", "make", "meson", "ninja-build", "pkgconf-bin"),
        *("python3.11", "python3-distutils"),
        *("libfdt-dev", "libglib2.0-dev", "libpixman-1-dev", "libslirp-dev", "zlib1g-dev"),
    ),
    programs={
        **_programs("usr/bin", "gcc", options='--sysroot="$root"'),
        **_programs("usr/bin", "ar", "gcc-ar", "make", "ninja", "nm", "strip"),
        "python3": '"$root/usr/bin/python3.11" -B -E -s',
        "meson": '"$root/usr/bin/python3.11" -B -E -s -m mesonbuild.mesonmain',
        "pkg-config": '"$root/usr/bin/pkgconf"',
    },
    environment={
        "COMPILER_PATH": "$root/usr/bin",
        "PKG_CONFIG_SYSROOT_DIR": "$root",
        "PKG_CONFIG_LIBDIR": '$(echo "$root"/usr/lib/*/pkgconfig)',
    },
    without=("lib*san[0-9]*", "libglib2.0-*bin", "libglib2.0-data", "tzdata", *_SUN_RPC),
)

# For SD cards: a partition table, FAT, and U-Boot's scripts.
CARD_TOOLS = ToolSet(
    name="card-tools",
    packages=("fdisk", "mtools", "u-boot-tools"),
    programs={
        **_programs("sbin", "sfdisk"),
        **_programs("usr/bin", "mcopy", "mformat", "mkimage"),
    },
)

CHECKS = ToolSet(
    name="checks",
    packages=("clang-14", "libclang-rt-14-dev", "clang-format-14", "liblz4-dev", "libsodium-dev"),
    programs={
        **_programs("usr/lib/llvm-14/bin", "clang", options='--sysroot="$root"'),
        **_programs("usr/lib/llvm-14/bin", "clang-format"),
    },
    environment=_OWN_BINUTILS,
    without=("lib*san[0-9]*", "lib32*", "libc6-i386", "libclang1-14", "libobjc*", *_SUN_RPC),
)

BROWSER = ToolSet(
    name="browser",
    packages=("chromium", "fonts-liberation"),
    programs=_programs("usr/lib/chromium", "chromium"),
    environment={"FONTCONFIG_FILE": "$root/fonts.conf"},
    # Headless Chromium draws with its own renderer, and needs no desktop.
    without=("libgtk-3-0", "libgl1*", "x11-utils", "xdg-utils", "dbus*"),
    private_libraries=("usr/lib/*/pulseaudio/*.so",),
    files={
        "fonts.conf": """\
<fontconfig>
  <dir prefix="relative">usr/share/fonts</dir>
  <cachedir prefix="xdg">fontconfig</cachedir>
  <alias><family>serif</family><prefer><family>Liberation Serif</family></prefer></alias>
  <alias><family>monospace</family><prefer><family>Liberation Mono</family></prefer></alias>
  <match><edit name="family" mode="append_last"><string>Liberation Sans</string></edit></match>
</fontconfig>
"""
    },
)

SIGROK = ToolSet(
    name="sigrok",
    packages=("sigrok-cli",),
    programs=_programs("usr/bin", "sigrok-cli"),
    environment={"PYTHONHOME": "$root/usr"},  # for the decoders' library, which it always loads
)

POSTGRES = ToolSet(
    name="postgres",
    packages=("postgresql-15", "postgresql-client-15"),
    programs=_programs(
        "usr/lib/postgresql/15/bin", "initdb", "postgres", "pg_isready", "pg_dump", "psql"
    ),
    # LLVM serves only the compiler of queries.
    without=("libllvm*", "locales*", "postgresql*-common", "sensible-utils", "ssl-cert", "tzdata"),
)

# Debian 12 has only the old Compose in Python. Debian 13's needs no newer C library than 12 has.
COMPOSE = ToolSet(
    name="compose",
    packages=("docker-compose",),
    programs=_programs("usr/libexec/docker/cli-plugins", "docker-compose"),
    without=("libc6",),
    suite="trixie",
)

# What the image of Compose's proxy has.
PROXY = ToolSet(
    name="proxy",
    packages=("caddy", "busybox"),
    programs={**_programs("usr/bin", "caddy"), "wget": '"$root/bin/busybox" wget'},
    without=("passwd",),
)

CLIENTS = ToolSet(
    name="clients", packages=("curl", "jq"), programs=_programs("usr/bin", "curl", "jq")
)

# `pip-from-wheel PYTHON ARGUMENT...` runs pip in a Python that has none. Debian 13's wheel works
# with every Python that Boardyard does; Debian 12's stops at 3.11.
PIP = ToolSet(
    name="pip",
    packages=("python3-pip-whl",),
    programs={
        "pip-from-wheel": """sh -c 'python=$1; shift; unset LD_LIBRARY_PATH
exec "$python" "$0/pip" "$@"' "$root"/usr/share/python-wheels/pip-*.whl"""
    },
    suite="trixie",
)

# Debian builds LaTeX's format and font map when it installs them, so here the first run does.
_PDFLATEX = r"""
kept=$TEXMFDIST/../boardyard
if ! test -d "$kept"; then
  new=$(mktemp -d "$kept.XXXXXX") && cd "$new" || exit
  printf '%s\n' 'english hyphen.tex' >language.dat
  maps=$TEXMFDIST/fonts/map/dvips
  cat "$maps/tetex/ps2pk35.map" "$maps"/amsfonts/*.map >pdftex.map
  "$PDFTEX" -ini -etex -interaction=nonstopmode -progname=pdflatex pdflatex.ini >&2 || exit
  cd "$OLDPWD" && { mv -T "$new" "$kept" 2>/dev/null || rm -r "$new"; }
fi
TEXFORMATS=$kept TEXFONTMAPS=$kept exec "$PDFTEX" -progname=pdflatex -fmt=pdflatex "$@"
"""

TEX = ToolSet(
    name="tex",
    # Times and booktabs are in the recommended ones.
    packages=("texlive-latex-recommended", "texlive-fonts-recommended", "poppler-utils"),
    programs={
        "pdflatex": 'sh "$root/pdflatex.sh"',
        **_programs("usr/bin", "pdffonts", "pdfinfo", "pdftoppm", "pdftotext"),
    },
    environment={
        "PDFTEX": "$root/usr/bin/pdftex",
        "TEXMFDIST": "$root/usr/share/texlive/texmf-dist",
        "TEXMFCNF": "$TEXMFDIST/web2c",
        "TEXMF": "$TEXMFDIST",
        "MKTEXPK": "0",
    },
    # These serve XeTeX, LuaTeX and the previewer.
    without=(
        *("fonts-*", "libcairo2", "libglib*", "libgraphite*", "libharfbuzz*", "libicu*"),
        *("libmpfr*", "libtexlua*", "libx[a-z1]*", "t1utils", "xdg-utils"),
    ),
    files={"pdflatex.sh": _PDFLATEX},
)

# What StreamBox-TZ links on the lab host.
STREAMING = ToolSet(
    name="streaming",
    packages=("libzmq3-dev", "libsodium-dev"),
    without=(
        *("comerr-dev", "libbsd-dev", "libc6", "libkrb5-dev", "libnorm-dev", "libpgm-dev"),
        "libxml2-dev",
    ),
)

STRACE = ToolSet(
    name="strace", packages=("strace",), programs=_programs("usr/bin", "strace"), without=("libc6",)
)

# The programs that Enigma's workloads are traced from.
TRACED = ToolSet(
    name="traced",
    packages=(
        *("sqlite3", "openssh-client", "libjpeg-turbo-progs"),
        *("xapian-tools", "xapian-examples"),
    ),
    programs={
        **_programs("usr/bin", "sqlite3", "ssh-keygen", "cjpeg", "quest", "xapian-compact"),
        **_programs("usr/lib/xapian-examples/examples", "simpleindex"),
    },
    without=("libc6", "libedit2", "libfido2-1", "libgssapi*", "libturbojpeg0", "passwd"),
)

# rosbag's library for Python, without ROS's C++ side or GnuPG.
ROSBAG = ToolSet(
    name="rosbag",
    packages=("python3-rosbag", "python3-sensor-msgs", "python3.11-minimal"),
    programs={"python3": '"$root/usr/bin/python3.11" -B -E -s'},
    without=(
        *("gnupg", "libboost*", "libc6", "libconsole-bridge*", "libcpp-common*", "libdb5*"),
        *("libnsl2", "librosbag*", "librosconsole*", "libroscpp*", "librostime*", "libtirpc*"),
    ),
)

_FOR_LABS = (
    STRACE,
    TRACED,
    ROSBAG,
    STREAMING,
    SERVERS,
    EMULATOR,
    COMPILERS,
    ARMV7,
    SIGROK,
    PIP,
    UNPACKERS,
    BUILD_TOOLS,
    QEMU_TOOLS,
    CARD_TOOLS,
)
_FOR_TESTS = (CHECKS, BROWSER, POSTGRES, COMPOSE, PROXY, CLIENTS, TEX, USER_EMULATOR, CPLUSPLUS)

BY_NAME = {each.name: each for each in (*_FOR_LABS, *_FOR_TESTS)}
