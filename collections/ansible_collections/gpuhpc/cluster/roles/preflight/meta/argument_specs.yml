---
argument_specs:
  main:
    short_description: Lists every blocker and changes nothing
    options: {}
