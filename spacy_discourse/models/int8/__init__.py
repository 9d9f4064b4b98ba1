"""Prediction on a CPU: the torch networks, exported to ONNX Runtime with int8 weights."""
