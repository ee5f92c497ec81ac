---
- name: Wait for someone to reboot the host
  ansible.builtin.fail:
    msg: >-
      {{ inventory_hostname }} needs a reboot: {{ common_reboot_reason }}.
      {{ 'It runs Ansible, so reboot it yourself.' if common_host.runs_ansible
         else 'Reboot it yourself, or add -e common_allow_reboot=true.' }}
      {{ 'Then launch this job again.' if awx_job_id is defined else 'Continue with: ' ~ common_continuation }}
  when: not common_allow_reboot | bool or common_host.runs_ansible
