local head, records, order, log, partitions, backlog, vectors = unpack(KEYS, 2, 8)
local name, channel = take(), take()

-- A user who may not publish can still write.
local function notify()
  if redis.acl_check_cmd('PUBLISH', channel, name) then redis.pcall('PUBLISH', channel, name) end
end

-- A script that fails keeps what it has written. So whatever could fail is tried first.
local function obstacle()
  for i, kind in ipairs({ 'hash', 'hash', 'hash', 'zset', 'list', 'zset', 'zset' }) do
    local found = redis.call('TYPE', KEYS[i]).ok
    if found ~= kind and found ~= 'none' then return redis.error_reply('WRONGTYPE a foreign key') end
  end
  for _, call in ipairs({
    { 'HSET', records, 0, 0 }, { 'HDEL', records, 0 }, { 'HRANDFIELD', receipts },
    { 'ZADD', order, 0, 0 }, { 'ZREM', order, 0 }, { 'ZLEXCOUNT', order, '-', '+' },
    { 'RPUSH', log, 0 }, { 'LPOP', log }, { 'UNLINK', log }, { 'TIME' },
  }) do
    if not redis.acl_check_cmd(unpack(call)) then
      return redis.error_reply('NOPERM this user may not run ' .. call[1])
    end
  end
end

