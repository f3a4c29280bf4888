-- The members of CounterState; the sequence's name follows. What is in the server's cache counts as
-- used, up to the first whole cache.
SELECT IF(ABS(CAST(next_not_cached_value AS DECIMAL(21)) - start_value) > cache_size * ABS(increment),
          next_not_cached_value - IF(increment < 0, -1, 1), start_value),
       start_value, IF(increment < 0, minimum_value, maximum_value), increment >= 0, cycle_option,
       IF(increment < 0, maximum_value, minimum_value), next_not_cached_value, increment
FROM
