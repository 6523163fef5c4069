"""Tables for papers, and the PDF that gathers them."""
