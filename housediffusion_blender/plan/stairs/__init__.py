"""Stairs: which rooms they join, the forms they take, where they fit, and the rule that plans are held to."""
