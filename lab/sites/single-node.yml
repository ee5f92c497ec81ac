---
md01:
  image: el9-standin
  gpus: [m60]
