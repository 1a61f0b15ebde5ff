"""Root finding and quadrature on whole arrays at once."""
