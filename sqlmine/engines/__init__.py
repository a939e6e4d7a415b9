"""Where SQL runs: the local executor, and the engines that hold the baskets."""
