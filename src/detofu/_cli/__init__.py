"""The command: its flags, and the batches in which it runs its jobs."""
