#!/usr/bin/env bash
# Leaves a repository of Slurm packages in out/. If out/ already holds a site's packages, it checks and indexes those.
set -euo pipefail
shopt -s nullglob
umask 022
work=$PWD
tree=slurm-$VERSION

stage() { echo "$*" > "$work/progress"; }

die() {
    echo "$*" >&2
    exit 1
}

unpack() {
    mkdir "$tree"
    tar --extract --no-same-owner --strip-components=1 --directory="$tree" --file=source
    found=$(awk '$1 == "Version:" { print $2 }' "$tree/META")
    [ "$found" = "$VERSION" ] || die "The tarball holds Slurm $found. Set slurm_build_version to that, not $VERSION."
    for file in ./*.patch; do
        patch --batch --forward --fuzz=0 --strip=1 --directory="$tree" < "$file" ||
            die "$file does not apply to Slurm $VERSION. Update it, or take it out of slurm_build_patches."
    done
    if [ -d nvlink ]; then
        cp nvlink/*.[ch] "$tree/src/plugins/select/cons_tres"
        patch --batch --forward --fuzz=0 --strip=1 --directory="$tree" < nvlink/hooks.patch ||
            die "The NVLink patch does not apply to Slurm $VERSION. Build without it: slurm_build_nvlink_guarantee: false."
    fi
}

build_Debian() (
    cd "$tree"
    sed --in-place "1s/([^)]*)/($VERSION-$PACKAGE_RELEASE)/" debian/changelog
    stage installing what the build needs
    apt-get update
    DEBIAN_FRONTEND=noninteractive NEEDRESTART_SUSPEND=1 \
        apt-get build-dep --yes --no-install-recommends --option=DPkg::Lock::Timeout=600 ./
    stage compiling and packaging
    # debian/rules has no NVML option, so the compiler's own search paths lead there.
    CPATH=$work/nvml/include LIBRARY_PATH=$work/nvml/lib/stubs DEB_CFLAGS_APPEND=$EXTRA_CFLAGS \
        DEB_BUILD_OPTIONS="parallel=$(nproc) noautodbgsym" dpkg-buildpackage --build=binary --no-sign --no-pre-clean
    mv "$work"/*.deb "$work/out"
)

build_RedHat() {
    # The spec takes its folder's name from `rel`, and restarts daemons on upgrade through a systemd macro.
    sed --in-place --regexp-extended \
        --expression='s/^%define rel\s.*/%define rel 1/' \
        --expression="s/^Release:.*/Release: $PACKAGE_RELEASE/" \
        --expression='s/^%systemd_postun_with_restart.*/:/' "$tree/slurm.spec"
    tar --create --bzip2 --file="$tree.tar.bz2" "$tree"
    mapfile -t site_options < <(xargs --no-run-if-empty printf '%s\n' <<< "$RPMBUILD_ARGS")
    # The spec turns off LTO and hardening, under which Slurm does not link or load. Extra flags go after its own.
    [ -z "$EXTRA_CFLAGS" ] || site_options+=(--define "_with_cflags CFLAGS=\"\$CFLAGS $EXTRA_CFLAGS\"")
    stage compiling and packaging
    rpmbuild -tb --define "_topdir $work/rpm" --define "_with_nvml --with-nvml=$work/nvml" \
        --with hwloc --with lua --with numa --without debug "${site_options[@]}" "$tree.tar.bz2"
    mv rpm/RPMS/*/*.rpm out
}

list_Debian() { for package in out/*.deb; do dpkg-deb --contents "$package"; done; }
list_RedHat() { rpm --query --list --package out/*.rpm; }

index_Debian() { (cd out && apt-ftparchive packages . > Packages && apt-ftparchive release . > ../Release && mv ../Release .); }
index_RedHat() { createrepo_c out; }

required=(gpu_nvml.so cgroup_v2.so job_submit_lua.so)
if [ ! -d out ]; then
    mkdir out
    stage unpacking
    unpack
    "build_$FAMILY"
    required+=(pam_slurm_adopt.so serializer_json.so)
fi

stage checking and indexing the packages
"list_$FAMILY" > contents
for plugin in "${required[@]}"; do
    grep --quiet "/$plugin\$" contents ||
        die "The Slurm packages lack $plugin. Build them with NVML's header and the dbus, json-c, Lua and PAM development packages."
done
"index_$FAMILY"
