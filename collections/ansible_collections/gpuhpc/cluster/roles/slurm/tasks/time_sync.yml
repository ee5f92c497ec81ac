---
- name: Install chrony
  ansible.builtin.import_tasks: ../../common/tasks/packages.yml
  vars:
    common_packages: [chrony]

- name: Name the site's time servers
  gpuhpc.cluster.managed_file:
    src: chrony.conf.j2
    dest: "{{ _slurm_chrony.conf }}"
  when: _slurm_time_servers | length > 0

- name: Run chrony
  gpuhpc.cluster.daemon:
    name: "{{ _slurm_chrony.unit }}"
    files: ["{{ _slurm_chrony.conf }}"]
