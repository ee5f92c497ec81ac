---
burn_in_seconds: 3600
burn_in_percent: 90
burn_in_degrees: 15
burn_in_matrix_size: 8192
