"""The shapes of a style's doors and windows. Those of one size are one model, which all houses share."""
