"""The TReasoner paper's model for CondNLI, where the structure is given and the labels are the paper's."""
