-- `shelf` is a segment: a hash of entries that are valid at one head. `sizes` and `expiries`
-- account for every segment. Redis may evict any of the three, which can waste space but never
-- gives a wrong result.

local sizes, expiries, shelf = KEYS[1], KEYS[2], KEYS[3]

-- Roughly the memory that Redis uses beyond the bytes themselves.
local SHELF_OVERHEAD, ENTRY_OVERHEAD = 600, 80

local function charge(name, bytes)
  redis.call('HINCRBY', sizes, name, whole(bytes))
  redis.call('HINCRBY', sizes, 'total', whole(bytes))
end

local function write_off(name)
  local size = redis.call('HGET', sizes, name)
  if size then
    charge(name, 0 - size)
    redis.call('HDEL', sizes, name)
  end
  redis.call('ZREM', expiries, name)
end

-- The entry's current size. No entry is empty.
local function cost_of(field)
  local length = redis.call('HSTRLEN', shelf, field)
  return length > 0 and #field + length + ENTRY_OVERHEAD or 0
end

