---
bare01:
  image: debian12
  gpus: [a100-sxm4-40gb]
  driver: ""
