---
- name: Stand aside when switched off
  ansible.builtin.meta: end_role
  when: not slurm_build_enabled | bool

- name: Provide a repository of Slurm packages
  ansible.builtin.import_tasks: provide.yml

- name: Point apt at the repository, and away from the distribution's Slurm
  gpuhpc.cluster.managed_file:
    src: "{{ item.src }}"
    dest: "{{ item.dest }}"
  loop:
    - {src: apt-source.j2, dest: /etc/apt/sources.list.d/gpuhpc-slurm.list}
    - {src: apt-preferences.j2, dest: /etc/apt/preferences.d/gpuhpc-slurm}
  loop_control:
    label: "{{ item.dest }}"
  when: _common_os.family == 'Debian'

# dnf ignores packages of the same name, such as EPEL's, in repositories of lower priority.
- name: Point dnf at the repository, and away from the distribution's Slurm
  ansible.builtin.yum_repository:
    name: gpuhpc-slurm
    description: Slurm from gpuhpc.cluster
    baseurl: file://{{ _slurm_build_repository }}
    gpgcheck: false
    priority: "1"
    mode: "0644"
  when: _common_os.family == 'RedHat'

# First, because the daemons look for it only when they start.
- name: Install PMIx
  ansible.builtin.import_tasks: ../../common/tasks/packages.yml
  vars:
    common_packages: "{{ _slurm_build_family.pmix if slurm_build_pmix | bool else [] }}"
    common_packages_repositories: ["{{ _common_crb }}"]

- name: Replace the packages of a running cluster
  ansible.builtin.include_tasks: replace.yml
  when: _slurm_build_replaces

- name: Install the packages
  ansible.builtin.import_tasks: install.yml
  when: not _slurm_build_replaces or _common_is_check
