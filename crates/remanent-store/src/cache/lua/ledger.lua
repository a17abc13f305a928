-- A shelf is a hash of entries that are true at one head. The ledger knows every shelf's size and
-- expiry. Any of the three keys may be evicted at any time, which may cost room but never truth.

local sizes, expiries, shelf = KEYS[1], KEYS[2], KEYS[3]

-- About what Redis spends beyond the bytes themselves.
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

-- What the entry costs now. No entry is empty.
local function cost_of(field)
  local length = redis.call('HSTRLEN', shelf, field)
  return length > 0 and #field + length + ENTRY_OVERHEAD or 0
end

