#!/bin/sh
# Gives this copy of Learning Workbench a menu entry and the .lwb file type, for this user. --remove takes them away.
set -eu
here=$(dirname "$(readlink -f "$0")")
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=applications/learning-workbench.desktop

for file in "$entry" mime/packages/learning-workbench.xml icons/hicolor/scalable/apps/learning-workbench.svg; do
    if [ "${1:-}" = --remove ]; then rm -f "$data/$file"; else install -D -m 644 "$here/share/$file" "$data/$file"; fi
done
if [ "${1:-}" != --remove ]; then
    # A desktop entry has its own rules for quoting. Through env, because desktops look for a program before undoing %%.
    quoted=$(printf %s "$here/workbench" | sed 's/\\/\\\\\\\\/g; s/["`$]/\\\\&/g; s/%/%%/g')
    { grep -v ^Exec= "$here/share/$entry"; printf 'Exec=env "%s" %%f\n' "$quoted"; } >"$data/$entry"
fi
update-mime-database "$data/mime"
update-desktop-database "$data/applications"
