---
_fabric_test_controller: "{{ groups['slurm_controller'] | first }}"
_fabric_test_has_nccl: "{{ nccl_enabled | default(false) | bool or validate_nccl | default(false) | bool }}"
_fabric_test_no_nccl_reason: "{{ validate_no_kernel_reason | default('') or ('' if _fabric_test_has_nccl else 'nccl_enabled is false') }}"
