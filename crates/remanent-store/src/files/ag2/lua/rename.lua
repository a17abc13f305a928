local function rename(from, pattern, to, replace, longest)
  local paths, moves = covered(from, pattern), {}
  for _, source in ipairs(paths) do
    if version_of(source) then
      local target = to .. string.sub(source, #from + 1)
      if #target > tonumber(longest) then return 'long ' .. whole(#target) end
      local occupant = replace == '0' and version_of(target)
      if occupant then return 'found ' .. occupant end
      moves[#moves + 1] = { source, target }
    end
  end
  if #moves == 0 then return 'nothing' end

  for _, move in ipairs(moves) do
    new_version(move[2])
    redis.call('RENAME', prefix .. move[1], prefix .. move[2])
  end
  call_in_chunks('ZREM', index, paths)
  return 'done ' .. whole(#moves)
end

return known_outcome() or leave_receipt(rename(unpack(ARGV, taken + 1)))
