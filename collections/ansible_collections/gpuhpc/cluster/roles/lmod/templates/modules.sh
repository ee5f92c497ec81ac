# Managed by gpuhpc.cluster. Gives a shell the module command and the modules, and loads none.

# The command may have come along from a host with another module system, or not at all.
if [ -n "${LMOD_CMD:-}${MODULES_CMD:-}" ] && [ ! -x "${LMOD_CMD:-}" ] && [ ! -r "${MODULES_CMD:-}" ]; then
    unset -f module ml
    unset LMOD_CMD MODULES_CMD
fi

# The mark is for a site's script that starts another bash, which reads this file too.
if ! command -v module > /dev/null && [ -z "${GPUHPC_FINDING_MODULES:-}" ]; then
    export GPUHPC_FINDING_MODULES=1
    gpuhpc_options=$-
    set +eu
    # Lmod's script in profile.d does nothing inside a job.
    for gpuhpc_file in /usr/*/lmod/lmod/init/sh /opt/*/lmod/lmod/init/sh /opt/*/*/lmod/lmod/init/sh \
        /usr/share/[Mm]odules/init/sh /etc/profile.d/*lmod*.sh /etc/profile.d/*modules*.sh; do
        case $gpuhpc_file in
            *gpuhpc*) continue ;;
            */init/sh) [ -z "${BASH_VERSION:-}" ] || gpuhpc_file=${gpuhpc_file%sh}bash ;;
        esac
        command -v module > /dev/null || [ ! -r "$gpuhpc_file" ] || . "$gpuhpc_file"
    done
    case $gpuhpc_options in *e*) set -e ;; esac
    case $gpuhpc_options in *u*) set -u ;; esac
    unset gpuhpc_file gpuhpc_options GPUHPC_FINDING_MODULES
fi

if [ -z "${GPUHPC_MODULES_LOADED:-}${GPUHPC_MODULES_OFFERED:-}" ]; then
    export GPUHPC_MODULES_OFFERED=1
    export MODULEPATH={{ _lmod_paths | join(':') | quote }}"${MODULEPATH:+:$MODULEPATH}"
fi
