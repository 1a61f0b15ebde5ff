"""Choosing k centres of least distortion: exactly on the line, by Lloyd's method elsewhere."""
