# Managed by gpuhpc.cluster. Gives a shell the module command and the modules, and loads none.

# The command may have come along from a host with another module system, or not at all.
if ! command -v module > /dev/null || { [ ! -x "${LMOD_CMD:-}" ] && [ ! -r "${MODULES_CMD:-}" ] && [ -n "${LMOD_CMD:-}${MODULES_CMD:-}" ]; }; then
    gpuhpc_options=$-
    set +eu
    unset -f module ml
    unset LMOD_CMD MODULES_CMD
    for gpuhpc_file in /usr/share/lmod/lmod/init/sh /usr/share/modules/init/sh /usr/share/Modules/init/sh /etc/profile.d/*lmod*.sh /etc/profile.d/*modules*.sh; do
        case $gpuhpc_file in
            *gpuhpc*) continue ;;
            */init/sh) [ -z "${BASH_VERSION:-}" ] || gpuhpc_file=${gpuhpc_file%sh}bash ;;
        esac
        command -v module > /dev/null || [ ! -r "$gpuhpc_file" ] || . "$gpuhpc_file"
    done
    case $gpuhpc_options in *e*) set -e ;; esac
    case $gpuhpc_options in *u*) set -u ;; esac
    unset gpuhpc_file gpuhpc_options
fi

if [ -z "${GPUHPC_MODULES_LOADED:-}${GPUHPC_MODULES_OFFERED:-}" ]; then
    export GPUHPC_MODULES_OFFERED=1
    export MODULEPATH={{ _lmod_paths | join(':') | quote }}"${MODULEPATH:+:$MODULEPATH}"
fi
