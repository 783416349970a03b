-- An operator's or a node's command about one key. It always returns a list of rows.

local key, command = KEYS[1], ARGV[4]

if command == 'holders' then
  local ok, found = pcall(holders, key)
  return ok and found or {}
end

if command == 'evict' then
  local shown, channel = ARGV[5], ARGV[6]
  for _, holder in ipairs(holders(key)) do
    if holder[1] == shown then
      local left, owner = holder[2], holder[4]
      -- The operator has named this reader, so it goes whether or not its lease can be found.
      mayBeImporting = true
      lockType(holder[5]).release(key, owner, '', '')
      redis.pcall('set', evictionMark(key, owner), '1', 'px', math.max(left, 1000))
      redis.pcall('publish', channel, owner)
      return {holder}
    end
  end
  return {}
end

-- A fleet is {node: '<end of life> <status>'}.
if command == 'announce' then
  local node, status, ttl = ARGV[5], ARGV[6], tonumber(ARGV[7])
  if ttl > 0 then
    call('hset', key, node, (now + ttl) .. ' ' .. status)
    keepAtLeast(key, ttl)
  else
    call('hdel', key, node)
  end
  return {}
end

local fields, nodes = call('hgetall', key), {}
for i = 1, #fields, 2 do
  local ends, status = string.match(fields[i + 1], '^(%d+) (.*)$')
  if tonumber(ends) <= now then
    call('hdel', key, fields[i])
  else
    nodes[#nodes + 1] = {fields[i], status}
  end
end
return nodes
