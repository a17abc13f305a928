-- Advances the segment by one batch, dropping the records that the batch wrote.

local epoch, before, after = take(), take(), take()
local written = take_list()

local state = redis.call('HMGET', shelf, 'epoch', 'version')
if state[1] ~= epoch or state[2] ~= before then return 0 end

local freed = 0
for _, field in ipairs(written) do
  freed = freed + cost_of(field)
  redis.call('HDEL', shelf, field)
end
if redis.call('HEXISTS', sizes, shelf) == 1 then charge(shelf, 0 - freed) end
redis.call('HSET', shelf, 'version', after)
return 1
