"""Test hosts with simulated GPUs. See docs/reference/lab.md."""
