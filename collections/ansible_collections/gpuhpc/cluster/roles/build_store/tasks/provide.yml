---
# Makes build_store_dest hold the build build_store_name. If nobody has that build yet, one host runs tasks/recipe.yml
# of the role build_store_role, which leaves the result in the folder `out` of build_store_work.
- name: Compare the installed build with its checksums
  ansible.builtin.command:
    argv: "{{ ['env', '--chdir=' ~ build_store_dest] + _build_store_verify }}"
  register: build_store_installed
  check_mode: false
  changed_when: common_is_check and build_store_installed.rc != 0
  # 1: a file is missing or differs. 125: so is the folder.
  failed_when: build_store_installed.rc not in [0, 1, 125]

- name: Bring the build to this host
  ansible.builtin.include_tasks: obtain.yml
  when: build_store_installed.rc != 0 and not common_is_check
