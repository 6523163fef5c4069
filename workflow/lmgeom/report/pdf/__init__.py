"""Views drawn for print, with Matplotlib."""
