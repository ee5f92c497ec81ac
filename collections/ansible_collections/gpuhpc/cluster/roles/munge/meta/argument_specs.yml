---
argument_specs:
  main:
    short_description: Gives all hosts one munge key
    options:
      munge_enabled:
        type: bool
        default: true
        description: Set to false to leave this role's work to the site.
      munge_key:
        type: str
        default: ""
        description: >-
          The key in base64, from a vault. Without it the controller's key is used, and generated if there is none.
