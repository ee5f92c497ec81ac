---
_selinux_has_scratch: "{{ ephemeral_disk_result.has_scratch | default(common_host.has_scratch) }}"
_selinux_folders: >-
  {{ ['/etc/munge', '/etc/slurm', '/opt/gpuhpc', '/opt/modulefiles', '/opt/nvidia', '/var/log/slurm',
      '/var/spool/slurmctld', '/usr/local/cuda/', mpich_prefix | default('/opt/mpich')]
     + ['/usr/local'] | product(common_host.cuda_toolkits) | map('join', '/') | list }}
