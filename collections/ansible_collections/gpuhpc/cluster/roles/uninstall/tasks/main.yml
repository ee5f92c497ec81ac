---
- name: Ask for consent
  ansible.builtin.fail:
    msg: This stops Slurm on {{ ansible_play_hosts | join(', ') }}. Consent with -e uninstall_confirm=true.
  run_once: true
  when: not uninstall_confirm | bool and not ansible_check_mode

- name: Drain the nodes, unless a job runs
  gpuhpc.cluster.slurm_controller:
    action: close
    hosts: "{{ omit if common_controller in ansible_play_hosts else ansible_play_hosts }}"
  delegate_to: "{{ common_controller }}"
  run_once: true

# slurmctld may be down.
- name: Look for jobs on the hosts themselves
  ansible.builtin.fail:
    msg: "{{ inventory_hostname }} runs the jobs {{ common_host.running_jobs | join(', ') }}. Wait for them."
  when: common_host.running_jobs | length > 0

- name: Remove the services
  ansible.builtin.import_tasks: services.yml
