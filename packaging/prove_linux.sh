#!/usr/bin/env bash
# Proves the Linux builds in dist/ as a student meets them: in a minimal Debian with no Python and no Qt, as an ordinary
# user, from a read-only folder. Run it as root. It needs debootstrap, xvfb, xdotool and imagemagick, and leaves its
# screenshots and projects in build/proof/.
set -euo pipefail
cd "$(dirname "$0")/.."
if [ "${1:-}" != --inside ]; then
    # Its mounts and processes end with it.
    exec xvfb-run --auto-servernum --server-args="-screen 0 1280x720x24 -ac -nolisten tcp" \
        unshare --mount --pid --fork --kill-child --mount-proc "$BASH" packaging/prove_linux.sh --inside
fi
bare=$PWD/build/debian root=$PWD/build/root out=$PWD/build/proof
newest() { find dist -name "$1" -printf '%T@ %p\n' | sort -n | tail -1 | cut -d' ' -f2-; }
deb=$(newest '*.deb') archive=$(newest '*.tar.*')
project='week 3 é.lwb' portable='/media/a 100% é stick/learning-workbench'

say() { printf '\n== %s (at %s s)\n' "$*" "$SECONDS"; }
fail() { import -window root "$out/failure.png"; echo "FAILED: $*" >&2; exit 1; }
as_root() { env -i PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive chroot "$root" "$@"; }
student() {
    chroot --userspec=1000:1000 "$root" env -i -C /home/student HOME=/home/student PATH=/usr/bin LANG="${lang:-C.UTF-8}" \
        DISPLAY="$DISPLAY" XDG_CURRENT_DESKTOP=GNOME "$@"
}
await() { for _ in $(seq 1200); do "$@" >/dev/null 2>&1 && return; sleep 0.1; done; fail "waited in vain for: $*"; }
titled() { xdotool search --onlyvisible --name "^$1 – Learning Workbench"; }
press() { xdotool windowraise "$1" windowfocus --sync "$1" key "$2"; }
steps_in() { student workbench run "$1" --steps 0 --json | grep -oP '^\{"steps": \K\d+'; }
has_ended() { ! pgrep -u 1000 -r R,S,D workbench; }
ticks() { awk '{ print $14 + $15 }' "/proc/$(xdotool getwindowpid "$1")/stat"; }
is_idle() { before=$(ticks "$1") && sleep 1 && [ $(($(ticks "$1") - before)) -lt 4 ]; }
open_from_desktop() {
    student xdg-open "$1" >/dev/null 2>&1 &
    await titled "${1%.lwb}\.lwb"
    window=$(titled "${1%.lwb}\.lwb")
    xdotool windowmove "$window" 0 0 windowsize "$window" 1280 720
    await is_idle "$window"
}

say "A minimal Debian"
if [ ! -d "$bare" ]; then
    rm -rf "$bare.partial"
    debootstrap --variant=minbase bookworm "$bare.partial" >/dev/null
    mv "$bare.partial" "$bare"
fi
rm -rf --one-file-system "$root" "$out"
mkdir -p "$out"
cp -a "$bare" "$root"
cp /etc/resolv.conf /etc/hosts "$root/etc/"
mkdir -p "$root/tmp/.X11-unix"
mount -t proc proc "$root/proc"
mount --bind /tmp/.X11-unix "$root/tmp/.X11-unix"
as_root useradd --create-home --uid 1000 student

say "Install $deb, with only what it depends on"
cp "$deb" "$root/tmp/package.deb"
as_root apt-get -qq update
as_root apt-get -qq install -y --no-install-recommends -o Dpkg::Options::=--force-unsafe-io /tmp/package.deb >"$out/apt.log" 2>&1
mkdir -p "$root${portable%/*}"
tar -xf "$archive" -C "$root${portable%/*}"
for folder in /opt /media; do mount --bind -o ro "$root$folder" "$root$folder"; done
student workbench --child self_check check
cp "$root/home/student/check/window.png" "$out/self-check.png"

say "The command line, with a sweep on two workers"
student workbench run roth-erev-ochs --steps 20 --out "$project"
student workbench sweep roth-erev-ochs --vary learners.0.recency=0,0.1,0.2,0.4 --replicates 20 --workers 2 --out sweep.lwb
student workbench verify roth-erev-ochs
lang=C student workbench export "$project" 'é.csv'
[ ! -e "$root/home/student/.cache/learning-workbench/kernels" ] || fail "the shipped machine code was not used"

say "Open $project from the desktop, and run it"
as_root apt-get -qq install -y --no-install-recommends xdg-utils libglib2.0-bin >>"$out/apt.log" 2>&1
if as_root dpkg-query --show | grep -E '^(lib)?python|^libqt'; then fail "Python or Qt came too"; fi
open_from_desktop "$project"
first=$window
press "$first" ctrl+Return
sleep 5
press "$first" ctrl+Return
await titled 'week 3 é\.lwb\*'

say "Open a second project while that work is unsaved, then save the first"
open_from_desktop sweep.lwb
import -window root "$out/sweep.png"
press "$window" ctrl+q
await titled 'week 3 é\.lwb\*'
press "$first" ctrl+s
await titled 'week 3 é\.lwb'
sleep 1
import -window root "$out/project.png"
press "$first" ctrl+q
await has_ended
steps=$(steps_in "$project")
[ "$steps" -gt 20 ] || fail "the saved project is at step $steps"
echo "It was saved at step $steps."

say "The portable archive, once the package is removed"
umount "$root/opt"
as_root dpkg --purge learning-workbench >>"$out/apt.log"
[ ! -e "$root/opt/learning-workbench" ] || fail "the package left files behind"
student "$portable/workbench" --child self_check check
student "$portable/add-to-menu.sh"
open_from_desktop "$project"
import -window root "$out/portable.png"
press "$window" ctrl+q
await has_ended
student "$portable/add-to-menu.sh" --remove

cp "$root/home/student/"{*.lwb,.local/state/learning-workbench/log/window.log} "$out/"
if grep -E 'Traceback|Fatal' "$out/window.log"; then fail "the log holds an error"; fi
say "Passed. Look at the screenshots in $out"
