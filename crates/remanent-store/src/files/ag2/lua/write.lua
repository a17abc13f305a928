local function write(path, expected, content)
  local found = version_of(path) or 'absent'
  if expected ~= 'anything' and expected ~= found then return 'found ' .. found end
  local version = new_version(path)
  redis.call('SET', prefix .. path, content)
  return 'done ' .. version
end

return known_outcome() or leave_receipt(write(unpack(ARGV, taken + 1)))
