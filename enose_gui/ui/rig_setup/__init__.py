"""Sets a rig up without a file to write."""
