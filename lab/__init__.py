"""Test hosts with simulated GPUs. See docs/lab.md."""
