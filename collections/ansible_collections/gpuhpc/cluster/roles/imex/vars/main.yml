---
_imex_applies: "{{ imex_enabled | bool and slurm_runs_imex | default(false) }}"
_imex_is_left: "{{ not _imex_applies and '/etc/systemd/system/gpuhpc-imex.path' in common_host.files }}"
_imex_branch: "{{ common_host.driver.version.partition('.')[0] }}"
# Ubuntu's own packages name the branch, as did NVIDIA's before 580.
_imex_names_branch: "{{ _imex_branch | int < 580 or (common_os.id == 'ubuntu' and not common_has_nvidia_repository) }}"
_imex_package: "{{ 'nvidia-imex-' ~ _imex_branch if _imex_names_branch else 'nvidia-imex' }}"
