"""Results as tables, figures and documents, without Qt."""
