import pytest
from directory_site import BASE, add_user, change, root


@pytest.fixture(scope="session")
def keys(tmp_path_factory):
    """Of users who exist only in the directory. eve is not in the group physics."""
    folder = tmp_path_factory.mktemp("keys")
    for number, name in enumerate(("lise", "emmy", "eve"), 20001):
        add_user(name, number, folder / name)
    change(f"dn: cn=physics,{BASE}\nobjectClass: posixGroup\ngidNumber: 30000\nmemberUid: lise\nmemberUid: emmy\n")
    return folder


@pytest.fixture(scope="session", autouse=True)
def _curl():
    for name in ("ctl", "n1"):
        root("apt-get install --yes --no-install-recommends curl", name=name)
