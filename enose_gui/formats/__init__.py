"""Other programs' files. `readers.READERS` lists the formats of recordings."""
