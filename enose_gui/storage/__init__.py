"""Session files, studies and the journal."""
