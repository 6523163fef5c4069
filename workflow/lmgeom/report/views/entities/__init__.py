"""The entity study's views, each a function of its `EntityResults`."""
