"""Playing plug-ins' kernels."""
