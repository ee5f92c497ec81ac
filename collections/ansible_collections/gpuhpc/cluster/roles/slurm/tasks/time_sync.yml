---
- name: Install chrony
  ansible.builtin.import_tasks: ../../common/tasks/packages.yml
  vars:
    common_packages: [chrony]

- name: Name the site's time servers
  ansible.builtin.template:
    src: chrony.conf.j2
    dest: "{{ _slurm_chrony.conf }}"
    mode: "0644"
  when: _slurm_time_servers | length > 0

- name: Run chrony
  gpuhpc.cluster.daemon:
    name: "{{ _slurm_chrony.unit }}"
    files: ["{{ _slurm_chrony.conf }}"]
