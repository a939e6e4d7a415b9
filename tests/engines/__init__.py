"""Tests against real PostgreSQL and Spark servers, which they start on loopback."""
