---
- name: Run the preflight checks
  ansible.builtin.import_playbook: preflight.yml

- name: Build the cluster
  hosts: "{{ ['slurm_controller', 'slurm_backup_controller', 'slurm_compute', 'slurm_login'] | select('in', groups) | list }}"
  gather_facts: false
  become: true
  check_mode: "{{ ansible_check_mode or common_playbook | default('') == 'playbooks/status.yml' }}"
  pre_tasks:
    - name: Look for anything to do
      ansible.builtin.import_role:
        name: gpuhpc.cluster.common
        tasks_from: survey

    - name: Sum up a run that needs no role
      ansible.builtin.import_role:
        name: gpuhpc.cluster.status
        tasks_from: summary
      vars:
        status_nodes: "{{ common_survey.variables.status_nodes }}"
      when: common_survey.differences | length == 0

    - name: End a run that needs no role
      ansible.builtin.meta: end_play
      when: common_survey.differences | length == 0

    - name: Recognise renamed hosts
      ansible.builtin.import_role:
        name: gpuhpc.cluster.common
        tasks_from: relabel
        rolespec_validate: false
      tags: [always]

    - name: Change the partitions alone
      ansible.builtin.include_role:
        name: gpuhpc.cluster.slurm
        tasks_from: partitions
        apply: {tags: [always]}
      # Under those tags the whole role runs.
      when: >-
        common_is_controller
        and ansible_run_tags | intersect(['all', 'tagged', 'slurm', 'mig', 'accounting', 'gpu_usage', 'monitoring', 'enroot', 'mail',
                                          'fabric', 'failover', 'slurm_rest']) | length == 0
      tags: [partitions]

    # Otherwise every role would check its variables again.
    - name: Finish a run for the partitions alone
      ansible.builtin.include_tasks:
        file: tasks/after_partitions.yml
        apply: {tags: [always]}
      when: ansible_run_tags | list == ['partitions'] and not ansible_skip_tags
      tags: [partitions]
  # The first two find a wrong disk name or a bad tarball soon. MPICH's build depends on the driver and CUDA.
  roles:
    - {role: gpuhpc.cluster.ephemeral_disk, tags: [ephemeral_disk]}
    - {role: gpuhpc.cluster.slurm_build, tags: [slurm_build, slurm_rest]}
    - {role: gpuhpc.cluster.nvidia_driver, tags: [nvidia_driver]}
    - {role: gpuhpc.cluster.cuda, tags: [cuda]}
    - {role: gpuhpc.cluster.nccl, tags: [nccl]}
    - {role: gpuhpc.cluster.mpich, tags: [mpich]}
    - {role: gpuhpc.cluster.lmod, tags: [lmod]}
    - {role: gpuhpc.cluster.software, tags: [software]}
    # A node has its shares and users before it gets jobs.
    - {role: gpuhpc.cluster.nfs, tags: [nfs]}
    # This and slurm_rest prepare what slurm.conf will name, so they run whenever the slurm role does.
    - {role: gpuhpc.cluster.failover, tags: &slurm_tags [slurm, mig, accounting, gpu_usage, monitoring, enroot, mail, fabric, failover, slurm_rest]}
    - {role: gpuhpc.cluster.directory, tags: [directory]}
    - {role: gpuhpc.cluster.users, tags: [users]}
    - {role: gpuhpc.cluster.apptainer, tags: [apptainer]}
    - {role: gpuhpc.cluster.enroot, tags: [enroot]}
    - {role: gpuhpc.cluster.mail, tags: [mail]}
    - {role: gpuhpc.cluster.munge, tags: [munge]}
    - {role: gpuhpc.cluster.slurm_rest, tags: *slurm_tags}
    # slurmdbd is upgraded before slurmctld, and users are enrolled before slurm.conf asks for that.
    - {role: gpuhpc.cluster.accounting, tags: [accounting, slurm, mig, slurm_rest]}
    - {role: gpuhpc.cluster.health, tags: [health]}
    # A node is drained from its repartitioning until Slurm knows its new GPUs.
    - {role: gpuhpc.cluster.mig, tags: [mig]}
    - {role: gpuhpc.cluster.fabric, tags: [fabric, slurm]}
    - {role: gpuhpc.cluster.slurm, tags: *slurm_tags}
    - {role: gpuhpc.cluster.imex, tags: [fabric, slurm]}
    - {role: gpuhpc.cluster.gpu_usage, tags: [gpu_usage, monitoring]}
    - {role: gpuhpc.cluster.monitoring, tags: [monitoring]}
    - {role: gpuhpc.cluster.daily_backup, tags: [daily_backup]}
    - {role: gpuhpc.cluster.access, tags: [access]}
    - {role: gpuhpc.cluster.selinux, tags: [selinux]}
    - {role: gpuhpc.cluster.guide, tags: [guide, slurm, mig, partitions, accounting, fabric]}
  tasks:
    - name: Set the limits on GPUs, now that slurmctld has told the database of GPUs
      ansible.builtin.include_role:
        name: gpuhpc.cluster.accounting
        tasks_from: accounts
        apply: {tags: [always]}
      when: >-
        common_is_controller and accounting_enabled | bool and not common_is_check
        and (accounting_accounts or accounting_qos) is truthy
      tags: [accounting, slurm, mig]

    - name: Wait for the backup controller
      ansible.builtin.include_role:
        name: gpuhpc.cluster.failover
        tasks_from: ready
        apply: {tags: [always]}
      when: common_backup_controller | length > 0 and common_runs_slurmctld
      tags: *slurm_tags

    - name: Serve the REST API
      ansible.builtin.include_role:
        name: gpuhpc.cluster.slurm_rest
        tasks_from: serve
        apply: {tags: [always]}
      when: common_runs_slurmctld and slurm_rest_enabled | bool or '/etc/systemd/system/slurmrestd.service.d/gpuhpc.conf' in common_host.files
      tags: *slurm_tags

    - name: Bring the guide up to date outside the limit
      ansible.builtin.include_role:
        name: gpuhpc.cluster.guide
        tasks_from: left_out
        apply: {tags: [always]}
      when: ansible_limit is defined
      tags: [guide, slurm, mig, partitions, accounting, fabric]

    - name: Sum up
      ansible.builtin.import_role:
        name: gpuhpc.cluster.status
        rolespec_validate: false
      tags: [always]
