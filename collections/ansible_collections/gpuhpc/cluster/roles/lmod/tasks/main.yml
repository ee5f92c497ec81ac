---
- name: Stand aside when switched off, and on a host that only controls
  ansible.builtin.meta: end_role
  when: not lmod_enabled | bool or common_is_controller_only | bool

- name: Install Lmod, unless the site has a module command
  when: not _common_host.has_modules
  block:
    - name: Add EPEL, which has Lmod
      ansible.builtin.import_tasks: ../../common/tasks/epel.yml

    - name: Install Lmod
      ansible.builtin.import_tasks: ../../common/tasks/packages.yml
      vars:
        common_packages: ["{{ 'lmod' if _common_os.family == 'Debian' else 'Lmod' }}"]
        common_packages_repositories: ["{{ _common_crb }}"]

- name: Make a place for the site's own modules
  ansible.builtin.command:
    cmd: mkdir --mode=755 {{ _lmod_site_folder }}
    creates: "{{ _lmod_site_folder }}"
  when: not _common_host.has_site_modules_folder

- name: Write what gives a shell the module command
  gpuhpc.cluster.managed_file:
    src: module-command
    dest: "{{ _lmod_bash_env | dirname }}/"

- name: Give it to jobs' scripts
  gpuhpc.cluster.managed_file:
    src: 15-modules
    dest: /etc/slurm/hooks/task-prolog.d/
    mode: "0755"
  when: common_is_compute | bool

# Its name sorts after that of any script that defines the module command.
- name: Set up login shells
  gpuhpc.cluster.managed_file:
    src: profile.sh.j2
    dest: /etc/profile.d/zz-gpuhpc-modules.sh
