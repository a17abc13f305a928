-- Gives the fields in a range, and their records. The arguments are ZRANGE's.
local order, records = KEYS[1], KEYS[2]
local fields = redis.call('ZRANGE', order, unpack(ARGV))
return { fields, call_in_chunks('HMGET', records, fields) }
