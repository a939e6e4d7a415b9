-- One row is a generator that is frequent together with a target, so that its closure is complete.
SELECT extensions.source
FROM $generator_extensions AS extensions
JOIN $targets ON targets.representative = extensions.literal
