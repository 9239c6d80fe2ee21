"""Imports TensorFlow and tf2onnx, set up to be offline and repeatable."""

import socket
from contextlib import suppress
from unittest.mock import patch

# Both import urllib3, which would open a socket to see whether IPv6 works.
with patch.object(socket, "has_ipv6", False):
    import tensorflow as tf
    import tf2onnx

__all__ = ["tf", "tf2onnx"]

# Each operation gets one thread, so its sums are always taken in one sequence and a seed gives the same net.
# The operations are small, so running two side by side also gains more than splitting each.
with suppress(RuntimeError):  # raised if the importing program has used TensorFlow already
    tf.config.threading.set_intra_op_parallelism_threads(1)
    tf.config.threading.set_inter_op_parallelism_threads(2)
    tf.config.set_visible_devices([], "GPU")

# The graph optimiser regroups sums differently from run to run, and makes these graphs no faster.
tf.config.optimizer.set_experimental_options({"disable_meta_optimizer": True})
