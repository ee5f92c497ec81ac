---
# apt cannot even check without python3-apt, and a repository that an earlier task would add is not there.
- name: Name the packages that a real run installs
  ansible.builtin.debug:
    msg: "Would install {{ _common_missing | join(', ') }}."
  changed_when: true
