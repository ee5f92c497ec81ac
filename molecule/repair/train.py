"""Trains a small model on two nodes, and goes on from its last checkpoint. Arguments: a folder, and crash or hang."""

import os
import signal
import sys
import time
from pathlib import Path

import torch
import torch.distributed as group

STEPS = 30
checkpoint, manner = Path(sys.argv[1], "checkpoint.pt"), sys.argv[2]
rank = int(os.environ["SLURM_PROCID"])
group.init_process_group("gloo", f"tcp://{os.environ['HEAD']}:29500", rank=rank, world_size=2)
torch.manual_seed(0)
model = torch.nn.parallel.DistributedDataParallel(torch.nn.Linear(16, 1))
optimizer = torch.optim.SGD(model.parameters(), lr=0.05, momentum=0.9)
first = 0
if checkpoint.exists():
    saved = torch.load(checkpoint)
    model.load_state_dict(saved["model"])
    optimizer.load_state_dict(saved["optimizer"])
    first = saved["steps"]

for step in range(first, STEPS):
    # The CPU build would not notice the simulated GPU's loss.
    if any(Path("/run").glob("lab-lost-*")):
        if manner == "crash":
            raise RuntimeError("CUDA error: unspecified launch failure")
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        time.sleep(3600)
    inputs = torch.randn(32, 16, generator=torch.Generator().manual_seed(2 * step + rank))
    optimizer.zero_grad()
    (model(inputs) - inputs.sum(1, keepdim=True)).square().mean().backward()
    optimizer.step()
    if rank == 0:
        saved = {"model": model.state_dict(), "optimizer": optimizer.state_dict(), "steps": step + 1}
        torch.save(saved, checkpoint.with_suffix(".new"))
        checkpoint.with_suffix(".new").replace(checkpoint)
        print(f"step {step}", flush=True)
    time.sleep(0.4)
if rank == 0:
    print("result", [each.flatten().tolist() for each in model.parameters()], flush=True)
group.destroy_process_group()
