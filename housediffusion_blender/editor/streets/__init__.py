"""Streets: their settings, the curves and faces that they are made from, and the tasks that build them."""
