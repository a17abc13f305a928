-- One step in bringing the vector set up to date. Gives 0 if the lease or the epoch has gone.

local head, vectors = KEYS[1], KEYS[2]
local lease, holder, milliseconds, epoch = take(), take(), take(), take()
local step, arguments = take(), take_list()

if holder_of(head, lease) ~= holder or redis.call('HGET', head, 'epoch') ~= epoch then return 0 end
redis.call('HSET', head, 'lease:' .. lease, holder .. ':' .. whole(now() + milliseconds))

if step == 'start' then
  redis.call('HDEL', head, 'vector_version')
  redis.call('HSET', head, 'vector_build', holder)
  redis.call('UNLINK', vectors)
elseif step == 'finish' then
  redis.call('HSET', head, 'vector_version', arguments[1])
else
  for i = 1, #arguments, 3 do
    local key, vector, attributes = unpack(arguments, i, i + 2)
    redis.call('VREM', vectors, key)
    if vector ~= '' then
      -- Searches are exhaustive, so the graph is as cheap as it can be.
      redis.call('VADD', vectors, 'FP32', vector, key, 'NOQUANT', 'M', 4, 'EF', 4, 'SETATTR', attributes)
    end
  end
end
redis.call('HSET', head, 'vector_size', redis.call('VCARD', vectors))
return 1
