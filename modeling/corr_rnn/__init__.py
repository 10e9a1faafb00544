"""CorrRNN (Chen et al. 2018)."""
