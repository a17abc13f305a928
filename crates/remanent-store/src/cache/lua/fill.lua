-- Stores the entries if there is room. If not, returns the oldest segments, to be evicted.

local version, ticket, capacity = take(), take(), tonumber(take())
local entries = take_list()

local state = redis.call('HMGET', shelf, 'version', 'ticket')
if state[1] ~= version or state[2] ~= ticket then return {} end
if redis.call('HEXISTS', sizes, shelf) == 0 then return { shelf } end

local growth = 0
for i = 1, #entries, 2 do
  growth = growth + #entries[i] + #entries[i + 1] + ENTRY_OVERHEAD - cost_of(entries[i])
end

local excess = redis.call('HGET', sizes, 'total') + growth - capacity
if excess <= 0 then
  call_in_chunks('HSET', shelf, entries)
  charge(shelf, growth)
  return {}
end

local oldest = redis.call('ZRANGE', expiries, 0, 199)
-- The expiries were evicted, so the sizes could never be subtracted.
if #oldest == 0 then redis.call('UNLINK', sizes) end
local victims = {}
for _, name in ipairs(oldest) do
  if excess <= 0 then break end
  victims[#victims + 1] = name
  excess = excess - (redis.call('HGET', sizes, name) or 0)
end
return victims
