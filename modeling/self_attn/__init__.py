"""SelfAttnKP (Yang et al. 2019)."""
