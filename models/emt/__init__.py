"""The Explicit Memory Tracker (Gao et al. 2020)."""
