"""Tokens, network, noise schedule and sampler. Needs only torch, numpy and safetensors."""
