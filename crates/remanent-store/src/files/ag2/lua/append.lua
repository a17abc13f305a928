local function append(path, limit, content)
  local offset = redis.call('STRLEN', prefix .. path)
  if offset + #content > tonumber(limit) then return 'large ' .. whole(offset + #content) end
  -- First, since the server may have a lower limit of its own.
  redis.call('APPEND', prefix .. path, content)
  return 'done ' .. whole(offset) .. ' ' .. new_version(path)
end

return known_outcome() or leave_receipt(append(unpack(ARGV, taken + 1)))
