"""Counts to vectors: weighting, context selection and reduction."""
