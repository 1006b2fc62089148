"""Imports onnxruntime with its telemetry turned off. Nothing else in tieout may import it."""

import os

# From 1.29 on, the import itself stores a device id and starts an uploader, unless this is set before it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

# Builds for Windows that log to the system's event tracing ignore the variable.
onnxruntime.disable_telemetry_events()

__all__ = ["onnxruntime"]
