import pytest
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base.errors import ClusterError
from ansible_collections.gpuhpc.cluster.plugins.module_utils._host import host_kernel
from ansible_collections.gpuhpc.cluster.plugins.module_utils._nvidia import dkms, driver_files


@pytest.mark.parametrize(
    ("family", "release", "headers", "kernel"),
    [
        ("Debian", "6.1.0-40-cloud-amd64", "linux-headers-6.1.0-40-cloud-amd64", "linux-image-cloud-amd64"),
        ("Debian", "6.12.48+deb13-arm64", "linux-headers-6.12.48+deb13-arm64", "linux-image-arm64"),
        ("Debian", "6.8.0-1021-azure", "linux-headers-6.8.0-1021-azure", "linux-image-azure"),
        ("Debian", "6.8.0-1008-nvidia-64k", "linux-headers-6.8.0-1008-nvidia-64k", "linux-image-nvidia-64k"),
        ("RedHat", "5.14.0-570.el9.x86_64", "kernel-devel-5.14.0-570.el9.x86_64", "kernel"),
        ("RedHat", "5.14.0-570.el9.aarch64+64k", "kernel-64k-devel-5.14.0-570.el9.aarch64", "kernel-64k"),
    ],
)
def test_packages_keep_the_kernels_flavour(family, release, headers, kernel):
    names = host_kernel.package_names(family, release)
    assert (names["header_packages"][0], names["current_packages"][0]) == (headers, kernel)


@pytest.mark.parametrize(
    ("listing", "expected"),
    [
        ("nvidia/580.9: added\nzfs/2.2.2, 6.1.0-9, x86_64: installed", ("nvidia", "580.9", False)),
        ("nvidia/580.9, 6.1.0-8, x86_64: installed", ("nvidia", "580.9", False)),
        ("nvidia-current/535.1.2, 6.1.0-9, x86_64: installed (original)", ("nvidia-current", "535.1.2", True)),
        ("nvidia, 580.9, 6.1.0-9, x86_64: installed\nnvidia, 580.10: added", ("nvidia", "580.10", False)),
    ],
)
def test_dkms_status(listing, expected):
    assert dkms.parse_status(listing, "6.1.0-9") == expected


def test_compilers_words_are_preferred_to_makes():
    log = "a.c:1:2: warning: old\na.c:3:4: error: too few arguments\nmake: *** [a.o] Error 1\n"
    assert dkms.compiler_errors(log) == ["a.c:3:4: error: too few arguments"]
    assert dkms.compiler_errors("make: *** [a.o] Error 1\n") == ["make: *** [a.o] Error 1"]


@pytest.mark.parametrize(("text", "message"), [("{", "is unreadable"), ('{"format": 2}', "has format 2")])
def test_unreadable_or_newer_receipt_stops_the_run(tmp_path, text, message):
    (tmp_path / "driver.json").write_text(text)
    with pytest.raises(ClusterError, match=message):
        driver_files.read_receipt(tmp_path / "driver.json")
