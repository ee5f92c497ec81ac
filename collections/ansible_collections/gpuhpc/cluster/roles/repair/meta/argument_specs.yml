---
argument_specs:
  main:
    short_description: Takes nodes out of service by hand, and later validates and resumes them
    options:
      repair_reason:
        type: str
        default: ""
        description: Why `playbooks/repair.yml` takes the nodes of `--limit` out.
      repair_return:
        type: bool
        default: false
        description: Brings them up to date, validates them and resumes them instead. Give it with `-e`.
