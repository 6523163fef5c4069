"""The entity study: corpus -> sample -> vectors -> measures -> summaries. Imports point left."""
