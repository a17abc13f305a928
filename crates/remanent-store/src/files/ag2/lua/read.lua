-- Gives the file's bytes from first to last inclusive, its size and its version.
local file, index = KEYS[1], KEYS[2]
local path, first, last = ARGV[1], ARGV[2], ARGV[3]
if redis.call('EXISTS', file) == 0 then return false end
local bytes = last == '' and '' or redis.call('GETRANGE', file, first, last)
return { bytes, redis.call('STRLEN', file), redis.call('ZSCORE', index, path) or '0' }
