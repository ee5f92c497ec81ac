---
- name: Give login shells and jobs the module command
  gpuhpc.cluster.converge:

- name: Make a place for the site's own modules
  ansible.builtin.command:
    cmd: mkdir --mode=755 {{ _lmod_site_folder }}
    creates: "{{ _lmod_site_folder }}"
  when: _lmod_applies and not common_host.has_site_modules_folder
