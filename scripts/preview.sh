#!/bin/sh
# Usage: preview.sh SAVED_OUTPUT [VARIABLES_FILE]
set -eu
[ -f "$1" ] || { echo "FLEET=$1 is no file. Save the output of \`slurmd -C\` from each node in one." >&2; exit 1; }
PREVIEW_FILE=$1
PREVIEW_DIR=$(mktemp -d)
export PREVIEW_FILE PREVIEW_DIR
trap 'rm -r "$PREVIEW_DIR"' EXIT

# Warnings go to standard error. Of the rest of Ansible's output only an error is of use.
.venv/bin/ansible-playbook -i localhost, playbooks/preview.yml ${2:+-e "@$2"} \
    -e '{"slurm_preview_file": "{{ lookup(\"env\", \"PREVIEW_FILE\") | realpath }}"}' \
    -e '{"slurm_preview_dir": "{{ lookup(\"env\", \"PREVIEW_DIR\") }}"}' > "$PREVIEW_DIR/log" ||
    { sed -n '/^\[ERROR\]/,/^$/p' "$PREVIEW_DIR/log" >&2; exit 1; }
for file in slurm.conf gres.conf; do
    printf '\n### %s\n' $file
    cat "$PREVIEW_DIR/$file"
done
