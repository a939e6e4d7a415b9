-- One row links a minimal generator to a minimal generator that has one more literal.
SELECT source AS subset, target AS superset FROM $generator_extensions WHERE redundant_literal IS NULL
