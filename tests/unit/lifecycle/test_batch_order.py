import yaml
from ansible.inventory.manager import InventoryManager
from ansible.parsing.dataloader import DataLoader
from ansible.template import Templar, trust_as_template
from builders import COLLECTION


def test_nodes_are_maintained_in_the_inventorys_order_whichever_was_queued_first(tmp_path):
    (tmp_path / "hosts.ini").write_text("[slurm_compute]\nn3\nn1\nn2\nn4\n[_maintain_queue]\nn4\nn1\nn3\n")
    inventory = InventoryManager(DataLoader(), [str(tmp_path / "hosts.ini")])
    [play] = (play for play in yaml.safe_load((COLLECTION / "playbooks/maintain.yml").read_text()) if "serial" in play)
    pattern = Templar(variables={"groups": inventory.get_groups_dict()}).template(trust_as_template(play["hosts"]))
    assert [host.name for host in inventory.get_hosts(pattern, order="inventory")] == ["n3", "n1", "n4"]
