"""A sample as one model holds it: subwords, centroids, and the centroid nearest to each member."""
