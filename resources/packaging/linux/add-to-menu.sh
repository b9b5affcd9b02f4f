#!/bin/sh
# Puts Timberline in this user's application menu, and has projects open with it. Run it again after a move.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
share=${XDG_DATA_HOME:-$HOME/.local/share}
mkdir -p "$share/applications" "$share/icons/hicolor/scalable/apps" "$share/mime/packages"
cp -f "$here/timberline.svg" "$share/icons/hicolor/scalable/apps/"

# The desktop entry's own rules of quoting.
program=$(printf %s "$here/timberline" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
{
    grep -v '^Exec=' "$here/timberline.desktop"
    printf 'Exec="%s" %%f\n' "$program"
} >"$share/applications/timberline.desktop"

cat >"$share/mime/packages/timberline.xml" <<'XML'
<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-timberline">
    <comment>Timberline project</comment>
    <icon name="timberline"/>
    <glob pattern="*.timberline"/>
  </mime-type>
</mime-info>
XML
if command -v update-mime-database >/dev/null; then update-mime-database "$share/mime"; fi
if command -v update-desktop-database >/dev/null; then update-desktop-database "$share/applications"; fi
echo "Timberline is in the application menu."
