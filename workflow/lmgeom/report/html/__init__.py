"""Views drawn for the HTML report, with Plotly."""
