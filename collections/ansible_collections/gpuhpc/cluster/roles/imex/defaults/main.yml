---
imex_enabled: true
