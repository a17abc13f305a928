local function delete(path, pattern)
  local paths, count = covered(path, pattern), 0
  for _, each in ipairs(paths) do count = count + redis.call('UNLINK', prefix .. each) end
  call_in_chunks('ZREM', index, paths)
  return 'done ' .. whole(count)
end

return known_outcome() or leave_receipt(delete(unpack(ARGV, taken + 1)))
