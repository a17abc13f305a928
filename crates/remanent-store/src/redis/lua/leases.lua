-- Who holds the lease, if it has not run out.
local function holder_of(head, lease)
  local holder, expiry = string.match(redis.call('HGET', head, 'lease:' .. lease) or '', '(%d+):(%d+)')
  return holder and tonumber(expiry) > now() and holder
end

