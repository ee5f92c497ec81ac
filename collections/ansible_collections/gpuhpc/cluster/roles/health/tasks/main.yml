---
- name: End the health check's services
  gpuhpc.cluster.converge:
    parts: "{{ _health_services_left }}"
    remove: true
  when: _health_services_left | length > 0

- name: Have Slurm run the health check, or remove it
  gpuhpc.cluster.converge:
