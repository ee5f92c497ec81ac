#!/usr/bin/env bash
# Leaves in out/ what belongs in MPICH's prefix.
set -euo pipefail
umask 022
work=$PWD

stage() { echo "$*" > "$work/progress"; }

stage unpacking
mkdir tree
tar --extract --no-same-owner --strip-components=1 --directory=tree --file=source
cd tree

# GPU libraries that configure found on this host would be missing on others.
options=(--without-hip --without-ze)
if [ "$CUDA_ARCHITECTURES" ]; then
    # The builder needs no driver: NVIDIA's stubs stand in while configure runs its test programs.
    ln --symbolic libcuda.so "$work/cuda/lib/stubs/libcuda.so.1"
    export LIBRARY_PATH=$work/cuda/lib/stubs LD_LIBRARY_PATH=$work/cuda/lib:$work/cuda/lib/stubs
    export PATH=$work/cuda/bin:$PATH
    cat "$work/gpu_check.c" >> src/mpl/src/gpu/mpl_gpu_cuda.c
    options+=(--with-cuda="$work/cuda" --with-cuda-sm="$CUDA_ARCHITECTURES" "LDFLAGS=-Wl,-rpath,$INSTALL_PREFIX/lib")
else
    options+=(--without-cuda)
fi
if [ "$UCX" ]; then
    options+=(--with-ucx="$UCX")
fi
# Otherwise no PMI option: the built-in client serves both Hydra and Slurm's pmi2 plugin.
if [ "$PMI" = pmix ]; then
    options+=(--with-pmix="$(pkg-config --variable=prefix pmix)" --with-pm=none)
fi
mapfile -t extra_options < <(xargs --no-run-if-empty printf '%s\n' <<< "$LIBFABRIC_OPTIONS $SITE_OPTIONS")

stage configuring
./configure --prefix="$INSTALL_PREFIX" --with-device="$MPICH_DEVICE" --enable-cxx --enable-fortran --disable-static \
    --with-hwloc=/usr "${options[@]}" "${extra_options[@]}"
stage compiling
make --jobs="$(nproc)"
stage installing
make install DESTDIR="$work/stage"
mv "$work/stage$INSTALL_PREFIX" "$work/out"

if [ "$CUDA_ARCHITECTURES" ]; then
    # So that hosts without a toolkit, or without a driver, can link and run programs.
    cd "$work/out"
    cp --no-dereference "$work"/cuda/lib/libcudart.so* lib
    install -D "$work/cuda/lib/stubs/libcuda.so" lib/stubs/libcuda.so
    sed --in-place --regexp-extended "s#-L$work/cuda/lib(64)?#-L$INSTALL_PREFIX/lib/stubs#g; s#-I$work/cuda/include##g" \
        bin/mpicc bin/mpicxx bin/mpifort lib/pkgconfig/mpich.pc
fi
