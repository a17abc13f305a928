-- Applies a batch. Gives `EPOCH:VERSION`, or `conflict`.

local new_epoch, erases, notifies = take(), take() == '1', take() == '1'
local conditions, puts, deletes, queues = take_list(), take_list(), take_list(), take_list()
local changes, packed_changes, max_log = tonumber(take()), take(), tonumber(take())

local stop = known_outcome() or obstacle()
if stop then return stop end

local state = redis.call('HMGET', head, 'epoch', 'version', 'floor', 'logged')
local epoch, version = state[1] or '0', state[2] or '0'
local floor, logged = state[3] or '0', tonumber(state[4] or 0)

for i = 1, #conditions, 3 do
  local kind, subject, found = conditions[i], conditions[i + 1], nil
  if kind == 'record' then
    found = string.match(redis.call('HGET', records, subject) or '', '^%d*')
  elseif kind == 'lease' then
    found = holder_of(head, subject)
  else
    found = kind == 'epoch' and epoch or version
  end
  if found ~= conditions[i + 2] then return 'conflict' end
end

version = whole(version + 1)
if epoch == '0' then redis.call('ZADD', partitions, 0, name) end
if epoch == '0' or erases then epoch = new_epoch end

local members = {}
for i = 1, #puts, 2 do
  members[i], members[i + 1] = '0', puts[i]
  puts[i + 1] = version .. ':' .. puts[i + 1]
end
call_in_chunks('HSET', records, puts)
call_in_chunks('ZADD', order, members)
call_in_chunks('HDEL', records, deletes)
call_in_chunks('ZREM', order, deletes)

for _, queue in ipairs(queues) do
  if redis.call('ZLEXCOUNT', order, '[' .. queue .. ':', '(' .. queue .. ';') > 0 then
    redis.call('ZADD', backlog, 0, queue .. ':' .. name)
    redis.call('HSET', head, 'queue:' .. queue, 1)
  else
    redis.call('ZREM', backlog, queue .. ':' .. name)
    redis.call('HDEL', head, 'queue:' .. queue)
  end
end

if erases then
  redis.call('UNLINK', vectors)
  redis.call('HDEL', head, 'vector_version')
end

if erases or changes > max_log then
  redis.call('UNLINK', log)
  floor, logged = version, 0
elseif changes > 0 then
  redis.call('RPUSH', log, version .. ':' .. changes .. ':' .. packed_changes)
  logged = logged + changes
  while logged > max_log do
    local oldest, count = string.match(redis.call('LPOP', log) or '', '^(%d+):(%d+):')
    floor, logged = oldest or version, oldest and logged - count or 0
  end
end

redis.call('HSET', head, 'epoch', epoch, 'version', version, 'floor', floor, 'logged', logged)
if notifies then notify() end
return leave_receipt(epoch .. ':' .. version)
