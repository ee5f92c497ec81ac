"""What must hold on every system, whatever its packages are called."""

from support import LONE_GPU_NODE, as_user, playbook, put, validation_table


def test_validation_passes():
    run = playbook("molecule/any-os/hosts.ini", "playbooks/validate.yml")
    assert run.status == 0
    assert list(validation_table(run)["gpu01"].values()) == LONE_GPU_NODE


def test_batch_script_loads_a_module():
    put("ctl", "job.sh", "#!/bin/bash\nset -euo pipefail\nmodule purge\nmodule load cuda\nnvcc --version\n")
    assert "release 13.0" in as_user("ctl", "sbatch --wait --gres=gpu:1 --output=job.out job.sh && cat job.out")
